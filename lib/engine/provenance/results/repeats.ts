// Most words and pairs of a long text have come before, and finding that out costs less than a keyed hash. This is only
// a cache: a stretch that another has pushed out is hashed again, so no text can make it wrong or slow.
const SLOT_BITS = 15;
/** For each slot, where in the line a stretch began and how long it was. */
const stretches = new Int32Array(2 << SLOT_BITS);

export function forgetRepeats(): void {
  stretches.fill(0);
}

/** Whether this stretch of the line was asked about before. It may say no when it was. */
export function isRepeat(line: DataView, start: number, end: number): boolean {
  const length = end - start;
  const first = length < 4 ? line.getInt32(start, true) << (32 - 8 * length) : line.getInt32(start, true);
  const last = length < 4 ? 0 : line.getInt32(end - 4, true);
  const slot = (Math.imul(Math.imul(first, 0x9e3779b1) + last + length, 0x85ebca6b) >>> (32 - SLOT_BITS)) * 2;
  if (stretches[slot + 1] === length) {
    const earlier = stretches[slot] as number;
    let same = 0;
    while (same < length && line.getUint8(earlier + same) === line.getUint8(start + same)) same++;
    if (same === length) return true;
  }
  stretches[slot] = start;
  stretches[slot + 1] = length;
  return false;
}
