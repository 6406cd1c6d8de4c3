import { writeJson } from '@/lib/server/platform/exact-json';
import { objectsOf, omit, stringOf, type Json } from '../../json';
import { isCall } from './blocks';

/** The events that carry a whole block. */
export function eventsOf(block: Json): Json[] {
  const events = (content_block: Json, ...deltas: Json[]): Json[] => [
    { type: 'content_block_start', content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', delta })),
    { type: 'content_block_stop' },
  ];
  if (block.type === 'text') return events({ ...block, text: '' }, { type: 'text_delta', text: block.text });
  if (!isCall(block)) return events(block);
  const partial_json = typeof block.input === 'string' ? block.input : writeJson(block.input);
  return events({ ...block, input: {} }, { type: 'input_json_delta', partial_json });
}

/** Builds up a block, except for its input. */
export function applyDelta(block: Json, delta: Json): void {
  if (delta.type === 'signature_delta' || delta.type === 'compaction_delta') Object.assign(block, omit(delta, 'type'));
  else if (delta.citation) block.citations = [...objectsOf(block.citations), delta.citation];
  else if (delta.thinking) block.thinking = stringOf(block.thinking) + stringOf(delta.thinking);
  else if (delta.text) block.text = stringOf(block.text) + stringOf(delta.text);
}
