import { Gathered } from './gathered';
import { type Incoming, withBody } from './message';
import { tooLarge } from './read-json';

/** A sender that goes on past this is not waited for. */
const MAX_SKIMMED_BYTES = 256 * 1024 * 1024;
/** Longer than anything that is looked for, which may be split between two chunks. */
const OVERLAP = 512;
const HEAD_LENGTH = 16_384;
const MAX_FOUND = 10;

export interface Skimmed {
  /** To be read in place of the original. */
  request: Incoming;
  /** What the pattern's first group matched in the body, even in one that was too large to keep. */
  found(): string[];
  /** How the body began. */
  head(): string;
}

/** For a body whose refusal has to be noted against something that only the body names. */
export function skimming(request: Incoming, pattern?: RegExp): Skimmed {
  const kept: Uint8Array[] = [];
  const found = new Set<string>();
  let [head, tail] = ['', ''];
  const search = (chunk: Uint8Array): void => {
    const text = tail + Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString();
    for (const [, value] of pattern ? text.matchAll(pattern) : [])
      if (value && found.size < MAX_FOUND) found.add(value);
    if (head.length < HEAD_LENGTH) head += text.slice(tail.length, tail.length + HEAD_LENGTH);
    tail = text.slice(-OVERLAP);
  };
  const searchKept = (): void => kept.splice(0).forEach(search);

  async function bytes(limit: number): Promise<Buffer> {
    const stated = Number(request.header('content-length'));
    const body = new Gathered(stated <= limit ? stated : undefined);
    let size = 0;
    for await (const chunk of request.stream()) {
      kept.push(chunk);
      if ((size += chunk.length) > limit) searchKept();
      else body.add(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
      if (size > MAX_SKIMMED_BYTES) break;
    }
    if (size > limit) throw tooLarge(limit);
    // The caller may give the bytes away, and the pieces are still to be searched.
    return kept.length === 1 ? Buffer.from(body.bytes()) : body.bytes();
  }

  return {
    request: withBody(request, { bytes }),
    found() {
      searchKept();
      return [...found];
    },
    head() {
      searchKept();
      return head;
    },
  };
}
