import { createParser } from 'eventsource-parser';
import type { Reply } from '@/lib/server/platform/http/message';
import type { Framing } from './protocols/dialect';
import { parseObject } from './protocols/json';

async function* framed(
  frames: AsyncIterable<string> | string[],
  framing: Framing,
): AsyncGenerator<string | Uint8Array> {
  const ready: (string | Uint8Array)[] = [];
  const parser = createParser({ onEvent: ({ data }) => void ready.push(framing.event(parseObject(data) ?? {})) });
  for await (const text of frames) {
    parser.feed(text);
    yield* ready.length > 0 ? ready.splice(0) : [framing.keepAlive];
  }
  if (framing.end) yield framing.end();
}

/** A reply of the relay's, with its server-sent events in the framing that the client reads. */
export function reframed(reply: Reply, framing: Framing | undefined): Reply {
  const { headers, body } = reply;
  if (!framing || !String(headers?.['content-type']).includes('event-stream')) return reply;
  return {
    ...reply,
    headers: { ...headers, 'content-type': framing.contentType },
    body: framed(typeof body === 'string' ? [body] : (body as AsyncIterable<string>), framing),
  };
}
