import { pipeline, Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { type Incoming, withBody } from './message';
import { tooLarge } from './read-json';

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const INFLATERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);
const ZLIB_ERROR = /^(?:Z_|ERR__ERROR_)/;

export const isCompressed = (encoding: string | undefined): encoding is string =>
  Boolean(encoding) && encoding?.toLowerCase() !== 'identity';

/** Inflates no faster than it is read, and stops at the limit, however small the compressed body is. */
export async function* inflate(chunks: Chunks, encoding: string, limit: number): AsyncGenerator<Buffer> {
  const inflater = INFLATERS.get(encoding.toLowerCase())?.();
  if (!inflater) throw new ApiError('unsupported_media_type', 'Content-Encoding: must be gzip, deflate or br.');
  let size = 0;
  try {
    for await (const chunk of pipeline(Readable.from(chunks), inflater, () => undefined) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limit) throw tooLarge(limit, ' once inflated');
      yield chunk;
    }
  } catch (error) {
    if (!ZLIB_ERROR.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new ApiError('invalid_request', `body: is not complete ${encoding} data, as Content-Encoding says it is.`);
  }
}

/** The request with its body as it was before the client compressed it. A route's limit applies to both sizes. */
export function inflated(request: Incoming): Incoming {
  const encoding = request.header('content-encoding');
  if (!isCompressed(encoding)) return request;
  return withBody(request, {
    stream: () => inflate(request.stream(), encoding, LIMITS.inflatedStreamBytes),
    async bytes(limit) {
      const chunks: Buffer[] = [];
      for await (const chunk of inflate([await request.bytes(limit)], encoding, limit)) chunks.push(chunk);
      return Buffer.concat(chunks);
    },
  });
}
