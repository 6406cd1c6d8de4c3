import { joinResults } from '../../anthropic/messages/transcript';
import { applyOutcomes, endsCleanly, keepingAll, removedCalls } from '../../calls';
import { type Json, objectOf, objectsOf, stringOf } from '../../json';
import type { Outcome, Transcript } from '../../protocol';
import { isCall, readCall, withArguments } from './blocks';

/** Models write these, and the provider refuses them in a request. */
const isBlank = (block: Json): boolean =>
  Object.keys(block).length === 0 || ('text' in block && stringOf(block.text).trim() === '');

export function entriesOfMessage(blocks: Json[], stopReason: unknown, outcomes: Outcome[]): Json[] | undefined {
  const calls = blocks.filter(isCall).map(readCall);
  if (!endsCleanly(stopReason) && calls.some((call) => !call.arguments)) return undefined;
  const content = applyOutcomes(blocks, keepingAll(calls, outcomes), isCall, withArguments);
  // Only some models take a result's `status`.
  const results = removedCalls(calls, outcomes).map(({ id, notice }) => ({
    toolResult: { toolUseId: id, content: [{ text: notice }] },
  }));
  return [
    { role: 'assistant', content: content.filter((block) => !isBlank(block)) },
    ...(results.length > 0 ? [{ role: 'user', content: results }] : []),
  ];
}

export const transcript: Transcript = {
  entriesOf: ({ messages }) => objectsOf(messages),
  withEntries: (request, messages) => ({
    ...request,
    messages: joinResults(messages, (block) => 'toolResult' in block),
  }),
  isModels: ({ role }) => role === 'assistant',
  forcesTool({ toolConfig }) {
    const { tools, toolChoice } = objectOf(toolConfig);
    const { tool, any } = objectOf(toolChoice);
    return Boolean(tool ?? (any && objectsOf(tools).filter(({ cachePoint }) => !cachePoint).length === 1));
  },
  // Converse cannot forbid calls, and refuses a history with calls once the tools are taken away.
  withToolChoice: (request) =>
    request.toolConfig
      ? { ...request, toolConfig: { ...objectOf(request.toolConfig), toolChoice: undefined } }
      : request,
};
