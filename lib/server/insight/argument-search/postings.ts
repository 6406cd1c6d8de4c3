// A row for each word would cost a decision more than all the rest of its indexing, so words share rows by their hash.

/** The most positions in a segment. */
export const SEGMENT_LENGTH = 8192;
export const BUCKETS = 256;

/** A word's postings are its hash, their count, and its offsets in the segment: listed, or as bits if that is shorter. */
const HEAD_BYTES = 6;
const BITMAP_BYTES = SEGMENT_LENGTH / 8;
const bytesOf = (count: number): number => Math.min(2 * count, BITMAP_BYTES);

/** FNV-1a. Words that share a hash only cost a look at the arguments. */
export function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  // Within thirty bits, V8 keeps a number unboxed.
  return hash >>> 2;
}

export const bucketOf = (hash: number): number => (hash ^ (hash >>> 15)) % BUCKETS;

/** Gathers a segment's words. Offsets must come in order. */
export class Postings {
  private readonly buckets = Array.from({ length: BUCKETS }, () => new Map<number, number[]>());

  add(word: string, offset: number): void {
    const hash = hashOf(word);
    const bucket = this.buckets[bucketOf(hash)] as Map<number, number[]>;
    const offsets = bucket.get(hash);
    if (!offsets) bucket.set(hash, [offset]);
    else if (offsets[offsets.length - 1] !== offset) offsets.push(offset);
  }

  /** In Base64, and empty if the bucket has no word. */
  encode(bucket: number): string {
    const words = [...(this.buckets[bucket] ?? [])];
    const bytes = Buffer.alloc(words.reduce((sum, [, { length }]) => sum + HEAD_BYTES + bytesOf(length), 0));
    let at = 0;
    for (const [hash, offsets] of words) {
      const start = bytes.writeUInt16LE(offsets.length, bytes.writeUInt32LE(hash, at));
      const isBitmap = bytesOf(offsets.length) === BITMAP_BYTES;
      offsets.forEach((offset, nth) => {
        if (isBitmap) (bytes[start + (offset >> 3)] as number) |= 1 << (offset & 7);
        else bytes.writeUInt16LE(offset, start + 2 * nth);
      });
      at = start + bytesOf(offsets.length);
    }
    return bytes.toString('base64');
  }
}

function bitmapOf(encoded: string, hash: number): Uint8Array | undefined {
  const bytes = Buffer.from(encoded, 'base64');
  for (let at = 0; at < bytes.length;) {
    const start = at + HEAD_BYTES;
    const end = start + bytesOf(bytes.readUInt16LE(at + 4));
    if (bytes.readUInt32LE(at) !== hash) {
      at = end;
      continue;
    }
    if (end - start === BITMAP_BYTES) return bytes.subarray(start, end);
    const bitmap = new Uint8Array(BITMAP_BYTES);
    for (at = start; at < end; at += 2) {
      const offset = bytes.readUInt16LE(at);
      (bitmap[offset >> 3] as number) |= 1 << (offset & 7);
    }
    return bitmap;
  }
  return undefined;
}

/** The offsets that have every hash, in order. `encodedOf` gives a bucket of the segment. */
export function offsetsWithAll(hashes: number[], encodedOf: (bucket: number) => string | undefined): number[] {
  const bitmaps: Uint8Array[] = [];
  for (const hash of hashes) {
    const bitmap = bitmapOf(encodedOf(bucketOf(hash)) ?? '', hash);
    if (!bitmap) return [];
    bitmaps.push(bitmap);
  }
  const offsets: number[] = [];
  for (let at = 0; at < BITMAP_BYTES; at++) {
    let bits = 0xff;
    for (const bitmap of bitmaps) bits &= bitmap[at] as number;
    for (let offset = 8 * at; bits > 0; bits >>= 1, offset++) if (bits & 1) offsets.push(offset);
  }
  return offsets;
}
