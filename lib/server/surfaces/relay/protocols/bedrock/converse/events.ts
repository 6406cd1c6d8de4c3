import { writeJson } from '@/lib/server/platform/exact-json';
import { isObject, type Json, objectOf, objectsOf, stringOf } from '../../json';

/** The events that carry a whole call, or a whole text. */
export function eventsOf({ text, toolUse }: Json): Json[] {
  const stop = { type: 'contentBlockStop' };
  if (!toolUse) return [{ type: 'contentBlockDelta', delta: { text } }, stop];
  const { input, ...call } = objectOf(toolUse);
  return [
    { type: 'contentBlockStart', start: { toolUse: call } },
    { type: 'contentBlockDelta', delta: { toolUse: { input: typeof input === 'string' ? input : writeJson(input) } } },
    stop,
  ];
}

const joined = (before: unknown, piece: unknown): string | undefined =>
  before === undefined && piece === undefined ? undefined : stringOf(before) + stringOf(piece);

/** Adds a piece to a block, which then is as a whole reply would have it. A tool's input is gathered apart. */
export function applyDelta(block: Json, { text, reasoningContent: thought, toolResult }: Json): void {
  if (text !== undefined) block.text = joined(block.text, text);
  if (toolResult) {
    const result = (block.toolResult = objectOf(block.toolResult));
    if (!Array.isArray(result.content)) result.content = [];
    for (const piece of objectsOf(toolResult)) (result.content as Json[]).push(piece);
  }
  if (!isObject(thought)) return;
  const before = objectOf(objectOf(block.reasoningContent).reasoningText);
  const reasoningText = {
    text: joined(before.text, thought.text) ?? '',
    signature: joined(before.signature, thought.signature),
  };
  block.reasoningContent = thought.redactedContent ? thought : { reasoningText };
}
