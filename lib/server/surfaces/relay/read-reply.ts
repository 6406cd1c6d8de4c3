import { LIMITS } from '@/lib/contracts/limits';
import { reportedError } from './protocols/failure';
import type { Json } from './protocols/json';
import type { ModelReply, Protocol, StreamAssembler } from './protocols/protocol';
import { brokenReply, readObject, readStream } from './protocols/read-stream';
import { readAll } from './upstream';

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

interface Streaming {
  assembler: StreamAssembler;
  send(frames: string, isLast: boolean): void;
}

async function readWhole(protocol: Protocol, request: Json, chunks: Chunks): Promise<ModelReply> {
  const text = (await readAll(chunks)).toString();
  const body = readObject(text, 'The provider answered with something other than a JSON object. Check its base URL.');
  if (body.error) throw reportedError(body.error);
  return protocol.readReply(body, request);
}

/** Reads a provider's reply to its end; of a stream, whatever needs no verdict is sent on meanwhile. */
export async function readReply(
  protocol: Protocol,
  request: Json,
  chunks: Chunks,
  streaming?: Streaming,
): Promise<ModelReply> {
  const reply = await (streaming
    ? readStream(chunks, streaming.assembler, streaming.send)
    : readWhole(protocol, request, chunks));
  if (reply.calls.length > LIMITS.relayCalls)
    throw brokenReply(`The reply has more than ${LIMITS.relayCalls} tool calls.`);
  return reply;
}
