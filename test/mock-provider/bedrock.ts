import { EventStreamCodec } from '@smithy/core/event-streams';
import { type MockTurn, renderTurn } from './replies';
import type { MockAnswer, MockRequest } from './server';

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Each event is an object with one field, as the SDK gives it. */
export function eventStreamAnswer(events: object[]): MockAnswer {
  const messages = events.flatMap(Object.entries).map(([type, payload]) => {
    const kind = type.endsWith('Exception') ? 'exception' : 'event';
    const headers = { ':message-type': kind, [`:${kind}-type`]: type, ':content-type': 'application/json' };
    return codec.encode({
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, { type: 'string', value }])),
      body: Buffer.from(JSON.stringify(payload)),
    });
  });
  return { raw: { headers: { 'content-type': 'application/vnd.amazon.eventstream' }, body: Buffer.concat(messages) } };
}

const piecesOf = (text: string): string[] => text.match(/.{1,12}/gs) ?? [];

/** Like Bedrock, it wants roles to alternate, and each call answered in the next message. */
function flawIn(messages: any[]): string | undefined {
  const idsIn = (message: any, kind: string) =>
    (message?.content ?? [])
      .flatMap((block: any) => block[kind]?.toolUseId ?? [])
      .sort()
      .join();
  for (const [at, message] of messages.entries()) {
    if (message.role !== (at % 2 ? 'assistant' : 'user')) return 'A conversation must alternate between roles.';
    if (idsIn(messages[at - 1], 'toolUse') !== idsIn(message, 'toolResult')) return 'Expected toolResult blocks.';
  }
}

/** A model's turn in Converse's form, whole and as events. It always reasons first. */
export function converseReply({ text, calls = [], usage = { input: 100, output: 20 } }: MockTurn) {
  const uses = calls.map(({ id = `tooluse_${crypto.randomUUID()}`, name, arguments: input }) => ({
    toolUseId: id,
    name,
    input,
  }));
  const stopReason = calls.length > 0 ? 'tool_use' : 'end_turn';
  const counts = { inputTokens: usage.input, outputTokens: usage.output, totalTokens: usage.input + usage.output };
  const metadata = { usage: counts, metrics: { latencyMs: 1 } };
  const thought = { reasoningContent: { reasoningText: { text: 'Hm.', signature: 'signed' } } };
  const content = [thought, ...(text ? [{ text }] : []), ...uses.map((toolUse) => ({ toolUse }))];
  const blocks: { start?: object; deltas: object[] }[] = [
    { deltas: [{ reasoningContent: { text: 'Hm.' } }, { reasoningContent: { signature: 'signed' } }] },
    ...(text ? [{ deltas: piecesOf(text).map((piece) => ({ text: piece })) }] : []),
    ...uses.map(({ input, ...toolUse }) => ({
      start: { toolUse },
      deltas: piecesOf(typeof input === 'string' ? input : JSON.stringify(input)).map((piece) => ({
        toolUse: { input: piece },
      })),
    })),
  ];
  const events = [
    { messageStart: { role: 'assistant' } },
    ...blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
      ...(start ? [{ contentBlockStart: { start, contentBlockIndex } }] : []),
      ...deltas.map((delta) => ({ contentBlockDelta: { delta, contentBlockIndex } })),
      { contentBlockStop: { contentBlockIndex } },
    ]),
    { messageStop: { stopReason } },
    { metadata },
  ];
  return { body: { output: { message: { role: 'assistant', content } }, stopReason, ...metadata }, events };
}

/** A model's turn as Bedrock answers it, by Converse or by InvokeModel in Anthropic's format. */
export function bedrockAnswer({ path, body }: MockRequest, turn: MockTurn): MockAnswer {
  if (path.endsWith('/invoke')) return { raw: { body: renderTurn('messages', turn).body } };
  if (path.endsWith('/invoke-with-response-stream')) {
    const events = renderTurn('messages', turn)
      .frames()
      .map((frame) => frame.split('\ndata: ')[1]?.trim() ?? '');
    return eventStreamAnswer(events.map((event) => ({ chunk: { bytes: Buffer.from(event).toString('base64') } })));
  }
  const message = flawIn(body.messages);
  if (message)
    return { raw: { status: 400, headers: { 'x-amzn-errortype': 'ValidationException' }, body: { message } } };
  const reply = converseReply(turn);
  return path.endsWith('-stream') ? eventStreamAnswer(reply.events) : { raw: { body: reply.body } };
}
