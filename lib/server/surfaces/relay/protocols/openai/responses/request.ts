import { INSERTED_TEXT } from '@/lib/server/decision/gateway/results';
import { documentsIn, withDocuments } from '../../attachments';
import { refusal } from '../../failure';
import { objectOf, objectsOf, stringOf, textOf, textsOf, type Json } from '../../json';
import { oncePerEntry } from '../../once';
import type { Protocol, RemovedCall, HistoryItem } from '../../protocol';
import { answersTo, callIdOf, historyOfItems, hostedResult, isCall, NOTICE_ID_PREFIX, readCall } from './items';

export const itemsOf = (input: unknown): Json[] =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : objectsOf(input);

function historyOf(item: Json): HistoryItem[] {
  const type = stringOf(item.type);
  const text = textOf(item.content);
  if (item.role === 'assistant' || type === 'item_reference') {
    return [{ role: 'assistant', text, itemId: stringOf(item.id) }];
  }
  if (item.role)
    return [
      ...documentsIn(item.content),
      { role: item.role === 'user' ? 'user' : 'system', text, blocks: textsOf(item.content) },
    ];
  if (type === 'compaction') return historyOfItems([item]);
  // One of Codex's agents writes to another.
  if (type === 'agent_message') return [{ role: 'result', toolName: INSERTED_TEXT, output: text }];
  if (isCall(item)) return [{ role: 'call', callId: callIdOf(item), toolName: readCall(item).name }];
  if (type === 'mcp_approval_response') {
    return [{ role: 'result', callId: stringOf(item.approval_request_id), output: '' }];
  }
  if (!type.endsWith('_output')) return hostedResult(item);
  const content =
    type === 'shell_call_output'
      ? { output: item.output }
      : withDocuments(type === 'computer_call_output' ? '' : item.output);
  return [{ role: 'result', callId: callIdOf(item), ...content, failed: item.status === 'failed' }];
}

const knownHistoryOf = oncePerEntry(historyOf);

export function readHistory(request: Json): HistoryItem[] {
  return [{ role: 'system', text: textOf(request.instructions) }, ...itemsOf(request.input).flatMap(knownHistoryOf)];
}

export const chain: Protocol['chain'] = ({ previous_response_id: previous, conversation }) => {
  const lasting = stringOf(conversation) || stringOf(objectOf(conversation).id);
  if (lasting) return { id: lasting, lasting: true };
  return stringOf(previous) ? { id: stringOf(previous), lasting: false } : undefined;
};

const isNotice = (item: Json | undefined): boolean => stringOf(item?.id).startsWith(NOTICE_ID_PREFIX);

const isReasoning = ({ type, id }: Json): boolean =>
  type === 'reasoning' || (type === 'item_reference' && stringOf(id).startsWith('rs_'));

/** The provider refuses an id that it did not issue, and a reasoning item whose call is missing. */
function withoutNoticeIds(items: Json[]): Json[] {
  const kept: Json[] = [];
  for (const item of items) {
    if (!isNotice(item)) {
      kept.push(item);
      continue;
    }
    while (isReasoning(kept.at(-1) ?? {})) kept.pop();
    kept.push({ role: 'assistant', content: textOf(item.content) || 'Sluice removed a tool call from this turn.' });
  }
  return kept;
}

export function prepare(request: Json, unanswered: RemovedCall[]): Json {
  if (request.background) {
    const reason = 'A background response is fetched later, where its tool calls cannot be judged.';
    throw refusal(400, 'not_inspectable', `${reason} Send the request without "background".`);
  }
  const items = itemsOf(request.input);
  if (unanswered.length === 0 && !items.some(isNotice)) return request;
  // Dropping the client's own answer also stops it from approving a hosted call that was denied.
  const removed = new Set(unanswered.map(({ id }) => id));
  const others = items.filter((item) => !removed.has(stringOf(item.approval_request_id ?? item.call_id)));
  return { ...request, input: [...answersTo(unanswered), ...withoutNoticeIds(others)] };
}
