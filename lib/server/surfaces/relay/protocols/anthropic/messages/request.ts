import { objectOf, objectsOf, stringOf, textOf, textsOf, type Json } from '../../json';
import { oncePerEntry } from '../../once';
import type { Protocol, RemovedCall, HistoryItem } from '../../protocol';
import { hostedResult, isCall, readCall } from './blocks';

export const blocksOf = (content: unknown): Json[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsOf(content);

/** Text stays text, so that provenance can tell a JSON result's fields from its prose. */
function outputOf(content: unknown): string {
  return blocksOf(content)
    .map((block) => {
      const source = objectOf(block.source);
      if (block.type !== 'document') return stringOf(block.text) || textOf(block.content);
      return source.type === 'text' ? stringOf(source.data) : textOf(source.content);
    })
    .join('\n')
    .trim();
}

const isUnreadable = ({ type, source }: Json): boolean =>
  type === 'document' && !['text', 'content'].includes(stringOf(objectOf(source).type));

function historyOfBlock(block: Json): HistoryItem[] {
  if (isCall(block)) return [{ role: 'call', callId: stringOf(block.id), toolName: readCall(block).name }];
  if (block.type === 'document' || block.type === 'search_result') {
    return [{ role: 'result', toolName: block.type, output: outputOf([block]), unread: isUnreadable(block) }];
  }
  if (block.type !== 'tool_result') return hostedResult(block);
  return [
    {
      role: 'result',
      callId: stringOf(block.tool_use_id),
      output: outputOf(block.content),
      unread: blocksOf(block.content).some(isUnreadable),
      failed: block.is_error === true || block.status === 'failed',
      partial: block.status === 'running',
    },
  ];
}

function historyOf({ role, content }: Json): HistoryItem[] {
  const text = textOf(content);
  const others = blocksOf(content).flatMap(historyOfBlock);
  if (role === 'assistant') return [...others, { role, text }];
  return text ? [...others, { role: role === 'system' ? role : 'user', text, blocks: textsOf(content) }] : others;
}

const knownHistoryOf = oncePerEntry(historyOf);

export function readHistory(request: Json): HistoryItem[] {
  return [{ role: 'system', text: textOf(request.system) }, ...objectsOf(request.messages).flatMap(knownHistoryOf)];
}

export const chain: Protocol['chain'] = (request) => {
  const id = stringOf(objectOf(request.thread).previous_message_id);
  return id ? { id, lasting: false } : undefined;
};

export const resultsOf = (calls: RemovedCall[]): Json[] =>
  calls.map(({ id, notice }) => ({ type: 'tool_result', tool_use_id: id, is_error: true, content: notice }));

export function prepare(request: Json, unanswered: RemovedCall[]): Json {
  if (unanswered.length === 0) return request;
  const results = resultsOf(unanswered);
  const messages = objectsOf(request.messages);
  const [first, ...rest] = messages;
  if (first?.role !== 'user') return { ...request, messages: [{ role: 'user', content: results }, ...messages] };
  return { ...request, messages: [{ ...first, content: [...results, ...blocksOf(first.content)] }, ...rest] };
}
