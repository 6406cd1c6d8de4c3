import { isObject, type Json, objectsOf } from '../../json';
import { oncePerEntry } from '../../once';
import type { HistoryItem } from '../../protocol';
import { hostedResult, isCall, outsideText, readCall, readResult, textsIn } from './blocks';

function historyOfBlock(block: Json, isModels: boolean): HistoryItem[] {
  if (isCall(block)) {
    const { id, name } = readCall(block);
    return [{ role: 'call', callId: id, toolName: name }];
  }
  if (isObject(block.toolResult)) return isModels ? hostedResult(block) : [readResult(block.toolResult)];
  if (!block.document && !block.searchResult) return [];
  const text = outsideText(block);
  return [
    {
      role: 'result',
      toolName: block.document ? 'document' : 'search_result',
      output: text ?? '',
      unread: text === undefined,
    },
  ];
}

function historyOf({ role, content }: Json): HistoryItem[] {
  const blocks = textsIn(objectsOf(content));
  const text = blocks.join('\n');
  const others = objectsOf(content).flatMap((block) => historyOfBlock(block, role === 'assistant'));
  if (role === 'assistant') return [...others, { role, text }];
  return text ? [...others, { role: role === 'system' ? role : 'user', text, blocks }] : others;
}

const knownHistoryOf = oncePerEntry(historyOf);

export function readHistory({ system, messages }: Json): HistoryItem[] {
  return [
    { role: 'system', text: textsIn(objectsOf(system)).join('\n') },
    ...objectsOf(messages).flatMap(knownHistoryOf),
  ];
}
