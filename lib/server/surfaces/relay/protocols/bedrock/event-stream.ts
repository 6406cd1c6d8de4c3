import { EventStreamCodec, getChunkedStream, type Message } from '@smithy/core/event-streams';
import { writeJson } from '@/lib/server/platform/exact-json';
import type { Dialect, Framing } from '../dialect';
import { dataFrame } from '../frames';
import { type Json, objectOf, omit, parseObject, stringOf } from '../json';
import { brokenReply } from '../read-stream';
import { streamException } from './errors';

const CONTENT_TYPE = 'application/vnd.amazon.eventstream';

const toText = (bytes: Uint8Array | string): string => Buffer.from(bytes).toString();
const codec = new EventStreamCodec(toText, (text) => Buffer.from(text));

function encode(kind: 'event' | 'exception', type: string, payload: Json): Uint8Array {
  const headers = {
    ':message-type': { type: 'string', value: kind },
    [`:${kind}-type`]: { type: 'string', value: type },
    ':content-type': { type: 'string', value: 'application/json' },
  } as const;
  return codec.encode({ headers, body: Buffer.from(writeJson(payload)) });
}

/** AWS's SDKs skip an event of a type that they do not know. */
const KEEP_ALIVE = encode('event', 'keepAlive', {});

const framingWith = (event: (data: Json) => Uint8Array): Framing => ({
  contentType: CONTENT_TYPE,
  keepAlive: KEEP_ALIVE,
  event(data) {
    if (data.type === 'ping') return KEEP_ALIVE;
    if (data.type !== 'error') return event(data);
    const error = objectOf(data.error);
    return encode('exception', streamException(stringOf(error.type)), omit(error, 'type'));
  },
});

export const converseFraming = framingWith((data) => encode('event', stringOf(data.type), omit(data, 'type')));

export const invokeFraming = framingWith((data) =>
  encode('event', 'chunk', { bytes: Buffer.from(writeJson(data)).toString('base64') }),
);

/** An event as the relay reads it, with its kind in `type`. A `chunk` wraps an event of the model's own. */
function eventOf({ headers, body }: Message): Json {
  const header = (name: string): string => stringOf(headers[name]?.value);
  const payload = parseObject(toText(body));
  if (header(':message-type') !== 'event') {
    const type = header(':exception-type') || header(':error-code');
    return { type: 'error', error: { type, message: payload?.message ?? header(':error-message') } };
  }
  const type = header(':event-type');
  const event =
    type === 'chunk'
      ? parseObject(Buffer.from(stringOf(payload?.bytes), 'base64').toString())
      : payload && { ...payload, type };
  if (!stringOf(event?.type))
    throw brokenReply("The provider sent a stream event that is neither Converse's nor Anthropic's.");
  return objectOf(event);
}

async function* asEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const message of getChunkedStream(chunks)) yield Buffer.from(dataFrame(eventOf(codec.decode(message))));
}

export const unframe: Dialect['unframe'] = (chunks, contentType) =>
  contentType.startsWith(CONTENT_TYPE) ? asEvents(chunks) : undefined;
