import { applyOutcomes, endsCleanly, keepingAll, removedCalls } from '../../calls';
import { objectOf, objectsOf, stringOf, type Json } from '../../json';
import type { Outcome, ToolCall, Transcript } from '../../protocol';
import { isCall, withArguments } from './blocks';
import { blocksOf, resultsOf } from './request';

/** The provider writes these, and refuses them in a request. */
const isBlank = ({ type, text }: Json): boolean => type === 'text' && stringOf(text).trim() === '';

/** Its result goes to a container, which only the client's own next request names. */
const isFromCode = ({ caller }: Json): boolean => stringOf(objectOf(caller).type).startsWith('code_execution');

interface Message {
  blocks: Json[];
  calls: ToolCall[];
  stopReason: unknown;
}

export function entriesOfMessage({ blocks, calls, stopReason }: Message, outcomes: Outcome[]): Json[] | undefined {
  if (blocks.some((block) => isCall(block) && isFromCode(block))) return undefined;
  if (calls.some((call) => call.type !== 'tool_use' || (!call.arguments && !endsCleanly(stopReason)))) return undefined;
  const content = applyOutcomes(blocks, keepingAll(calls, outcomes), isCall, withArguments);
  const results = resultsOf(removedCalls(calls, outcomes));
  return [
    { role: 'assistant', content: content.filter((block) => !isBlank(block)) },
    ...(results.length > 0 ? [{ role: 'user', content: results }] : []),
  ];
}

const isToolResult = ({ type }: Json): boolean => type === 'tool_result';

/** The results of one turn's calls belong in one message. */
export function joinResults(messages: Json[], isResult = isToolResult): Json[] {
  const joined: Json[] = [];
  for (const message of messages) {
    const [before, blocks] = [blocksOf(joined.at(-1)?.content), blocksOf(message.content)];
    if (before.length > 0 && before.every(isResult) && blocks.some(isResult))
      joined.splice(-1, 1, { ...message, content: [...before, ...blocks] });
    else joined.push(message);
  }
  return joined;
}

export const transcript: Transcript = {
  entriesOf: ({ messages }) => objectsOf(messages),
  withEntries: (request, messages) => ({ ...request, messages: joinResults(messages) }),
  isModels: ({ role }) => role === 'assistant',
  forcesTool({ tool_choice, tools }) {
    const { type } = objectOf(tool_choice);
    return type === 'tool' || (type === 'any' && objectsOf(tools).length === 1);
  },
  withToolChoice(request, type) {
    const { disable_parallel_tool_use } = objectOf(request.tool_choice);
    return { ...request, tool_choice: type === 'none' ? { type } : { type, disable_parallel_tool_use } };
  },
  chainedTo: (request, id) => ({ ...request, thread: { ...objectOf(request.thread), previous_message_id: id } }),
};
