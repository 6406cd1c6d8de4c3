import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { errorIn, RelayError, reportedError } from './failure';
import { isObject, type Json, objectOf, parseValue } from './json';
import type { ModelReply, StreamAssembler } from './protocol';

export function brokenReply(message: string): RelayError {
  return new RelayError({ status: 502, code: 'provider_reply_broken', message, retry: true });
}

/** A reply or an event. Google's servers put an error in a list. */
export function readObject(text: string, otherwise: string): Json {
  const value = parseValue(text);
  if (isObject(value)) return value;
  throw Array.isArray(value) && objectOf(value[0]).error ? reportedError(errorIn(value)) : brokenReply(otherwise);
}

/** Feeds a provider's event stream to an assembler, and hands on at once whatever needs no verdict. */
export async function readStream(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  assembler: StreamAssembler,
  send: (frames: string, isLast: boolean) => void,
): Promise<ModelReply> {
  const decoder = new StringDecoder('utf8');
  let frames = '';
  let sawDone = false;
  const parser = createParser({
    onEvent({ data }) {
      sawDone ||= data.startsWith('[DONE]');
      if (sawDone || assembler.ended || data.trim() === '') return;
      frames += assembler.push(readObject(data, 'The provider sent a stream event that is not a JSON object.'));
    },
  });
  function feed(text: string): void {
    try {
      parser.feed(text);
    } finally {
      if (frames) send(frames, sawDone || assembler.ended);
      frames = '';
    }
  }

  for await (const chunk of chunks) {
    feed(decoder.write(chunk));
    // A provider may linger after its last event, or reset the connection.
    if (sawDone || assembler.ended) break;
  }
  // Some servers leave out the blank line after their last event.
  feed('\n\n');
  const reply = assembler.finish(sawDone);
  if (!reply) throw brokenReply('The provider ended the stream before the reply was complete.');
  return reply;
}
