/**
 * The top 42 bits of SipHash-2-4 (Aumasson and Bernstein, 2012), a keyed hash made for short inputs. It is written out
 * in 32-bit halves because a native call, or a library's objects, cost ten times what hashing a word does.
 * `message` must have room for 8 bytes past `end`, whose values do not matter.
 */
export function sipHash42(key: DataView, message: DataView, start: number, end: number): number {
  let aLow = key.getInt32(0, true) ^ 0x70736575;
  let aHigh = key.getInt32(4, true) ^ 0x736f6d65;
  let bLow = key.getInt32(8, true) ^ 0x6e646f6d;
  let bHigh = key.getInt32(12, true) ^ 0x646f7261;
  let cLow = key.getInt32(0, true) ^ 0x6e657261;
  let cHigh = key.getInt32(4, true) ^ 0x6c796765;
  let dLow = key.getInt32(8, true) ^ 0x79746573;
  let dHigh = key.getInt32(12, true) ^ 0x74656462;

  // Each whole block, then the rest with the length, then one turn to finish.
  for (let at = start; at <= end + 8; at += 8) {
    const left = end - at;
    let low = 0;
    let high = 0;
    if (left < 0) cLow ^= 0xff;
    else {
      low = message.getInt32(at, true);
      high = message.getInt32(at + 4, true);
      if (left < 4) low &= (1 << (8 * left)) - 1;
      if (left < 8) high = (left > 4 ? high & ((1 << (8 * left - 32)) - 1) : 0) | ((end - start) << 24);
    }
    dLow ^= low;
    dHigh ^= high;
    for (let round = left < 0 ? 4 : 2; round > 0; round--) {
      aHigh = (aHigh + bHigh + carry(aLow, bLow)) | 0;
      aLow = (aLow + bLow) | 0;
      let held = bHigh;
      bHigh = ((bHigh << 13) | (bLow >>> 19)) ^ aHigh;
      bLow = ((bLow << 13) | (held >>> 19)) ^ aLow;

      cHigh = (cHigh + dHigh + carry(cLow, dLow)) | 0;
      cLow = (cLow + dLow) | 0;
      held = dHigh;
      dHigh = ((dHigh << 16) | (dLow >>> 16)) ^ cHigh;
      dLow = ((dLow << 16) | (held >>> 16)) ^ cLow;

      // The halves of `a` change places here, and those of `c` below.
      held = aHigh;
      aHigh = (aLow + dHigh + carry(held, dLow)) | 0;
      aLow = (held + dLow) | 0;
      held = dHigh;
      dHigh = ((dHigh << 21) | (dLow >>> 11)) ^ aHigh;
      dLow = ((dLow << 21) | (held >>> 11)) ^ aLow;

      held = (cHigh + bHigh + carry(cLow, bLow)) | 0;
      cHigh = (cLow + bLow) | 0;
      cLow = held;
      held = bHigh;
      bHigh = ((bHigh << 17) | (bLow >>> 15)) ^ cLow;
      bLow = ((bLow << 17) | (held >>> 15)) ^ cHigh;
    }
    aLow ^= low;
    aHigh ^= high;
  }
  return ((aHigh ^ bHigh ^ cHigh ^ dHigh) >>> 0) * 1024 + ((aLow ^ bLow ^ cLow ^ dLow) >>> 22);
}

function carry(a: number, b: number): number {
  return ((a & b) | ((a | b) & ~(a + b))) >>> 31;
}
