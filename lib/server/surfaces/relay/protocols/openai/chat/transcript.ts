import { applyOutcomes, keepingAll, removedCalls } from '../../calls';
import { addCounts } from '../../add-counts';
import { isObject, objectsOf, stringOf, type Json } from '../../json';
import type { Outcome, RemovedCall, Transcript } from '../../protocol';
import { forcesTool } from '../tool-choice';
import { callFields, callsOf, withArguments, type Choice } from './choices';

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details', 'thinking_blocks', 'extra_content'];

/** Takes a message, or the next delta of one. */
export function addReasoning(reasoning: Json, message: Json): Json {
  for (const field of REASONING_FIELDS) {
    const more = message[field];
    if (!more) continue;
    reasoning[field] = typeof more === 'string' ? stringOf(reasoning[field]) + more : addCounts(reasoning[field], more);
  }
  return reasoning;
}

const answerTo = ({ id, type, notice: content }: RemovedCall): Json =>
  type === 'legacy' ? { role: 'function', name: id, content } : { role: 'tool', tool_call_id: id, content };

export function entriesOfChoices([choice, ...others]: Choice[], outcomes: Outcome[]): Json[] | undefined {
  if (!choice || others.length > 0) return undefined;
  const calls = callsOf(choice);
  if (choice.cutShort && calls.some((call) => !call.arguments)) return undefined;
  const all = applyOutcomes(choice.calls, keepingAll(calls, outcomes), () => true, withArguments);
  return [
    { role: 'assistant', content: choice.text || null, ...choice.reasoning, ...callFields(all) },
    ...removedCalls(calls, outcomes).map(answerTo),
  ];
}

export const transcript: Transcript = {
  entriesOf: ({ messages }) => objectsOf(messages),
  withEntries: (request, messages) => ({ ...request, messages }),
  isModels: ({ role }) => role === 'assistant',
  forcesTool: (request) => isObject(request.function_call) || forcesTool(request),
  withToolChoice: (request, choice) => ({ ...request, [request.functions ? 'function_call' : 'tool_choice']: choice }),
};
