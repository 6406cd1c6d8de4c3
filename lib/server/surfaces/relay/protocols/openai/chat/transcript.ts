import { applyOutcomes, keepingAll, removedCalls } from '../../calls';
import { isObject, objectsOf, stringOf, type Json } from '../../json';
import type { Outcome, RemovedCall, Transcript } from '../../protocol';
import { forcesTool } from '../tool-choice';
import { callFields, callsOf, withArguments, type Choice } from './choices';

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details', 'thinking_blocks', 'extra_content'];

const THOUGHT_FIELDS = ['text', 'summary', 'thinking'];

/** A thought streams as a row of small ones, and its signature comes with the last. */
function addThought(thoughts: Json[], thought: Json): void {
  const last = thoughts.at(-1);
  const field = THOUGHT_FIELDS.find((name) => typeof last?.[name] === 'string');
  if (last && field && !last.signature && last.type === thought.type && last.index === thought.index)
    Object.assign(last, thought, { [field]: stringOf(last[field]) + stringOf(thought[field]) });
  else thoughts.push({ ...thought });
}

/** Takes a message, or the next delta of one. */
export function addReasoning(reasoning: Json, message: Json): Json {
  for (const field of REASONING_FIELDS) {
    const more = message[field];
    if (typeof more === 'string') reasoning[field] = stringOf(reasoning[field]) + more;
    else if (isObject(more)) reasoning[field] = more;
    else if (Array.isArray(more)) {
      if (!Array.isArray(reasoning[field])) reasoning[field] = [];
      for (const thought of objectsOf(more)) addThought(reasoning[field] as Json[], thought);
    }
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
