// Sorted prints lie evenly, so the gaps between them are far shorter than they are. Rice's code writes each gap as its
// high part in unary and its low bits as they are, which comes within a tenth of a bit of the least possible.
import { PRINT_BITS } from './prints';
import type { Prints } from './types';

const COUNT_BYTES = 3;
/** With the bits that wait for their byte, this many fit a 32-bit number. */
const PIECE_BITS = 21;
const PIECE = 2 ** PIECE_BITS;

/** Those of the usual gap. They are written in two pieces. */
const lowBitsFor = (count: number): number => PRINT_BITS - 1 - Math.min(20, 31 - Math.clz32(count | 1));

class BitWriter {
  private waiting = 0;
  private waitingBits = 0;

  constructor(
    private readonly bytes: Buffer,
    public end: number,
  ) {}

  write(value: number, bits: number): void {
    let waiting = this.waiting | (value << this.waitingBits);
    for (bits += this.waitingBits; bits >= 8; bits -= 8, waiting >>= 8) this.bytes[this.end++] = waiting;
    this.waiting = waiting;
    this.waitingBits = bits;
  }
}

class BitReader {
  private waiting = 0;
  private waitingBits = 0;

  constructor(
    private readonly bytes: Buffer,
    public end: number,
  ) {}

  read(bits: number): number {
    for (; this.waitingBits < bits; this.waitingBits += 8) {
      if (this.end === this.bytes.length) throw new RangeError('Stored prints are cut short.');
      this.waiting |= (this.bytes[this.end++] as number) << this.waitingBits;
    }
    const value = this.waiting & ((1 << bits) - 1);
    this.waiting >>= bits;
    this.waitingBits -= bits;
    return value;
  }
}

export function packPrints(prints: Prints): Buffer {
  const upperBits = lowBitsFor(prints.length) - PIECE_BITS;
  const mostBits = prints.length * (PIECE_BITS + upperBits + 1) + 2 ** (PRINT_BITS - PIECE_BITS - upperBits);
  const bytes = Buffer.allocUnsafe(COUNT_BYTES + Math.ceil(mostBits / 8) + 1);
  const bits = new BitWriter(bytes, bytes.writeUIntLE(prints.length, 0, COUNT_BYTES));
  for (let at = 0, previous = 0; at < prints.length; previous = prints[at++] as number) {
    const gap = (prints[at] as number) - previous;
    const upper = (gap / PIECE) | 0;
    bits.write(0, upper >> upperBits);
    bits.write(((upper & ((1 << upperBits) - 1)) << 1) | 1, upperBits + 1);
    bits.write((gap - upper * PIECE) | 0, PIECE_BITS);
  }
  bits.write(0, 7);
  return bytes.subarray(0, bits.end);
}

/** Throws if the bytes end early. */
export function unpackPrints(bytes: Buffer, start = 0): { prints: Prints; end: number } {
  const prints = new Float64Array(bytes.readUIntLE(start, COUNT_BYTES));
  const upperBits = lowBitsFor(prints.length) - PIECE_BITS;
  const bits = new BitReader(bytes, start + COUNT_BYTES);
  for (let at = 0, print = 0; at < prints.length; at++) {
    let high = 0;
    while (bits.read(1) === 0) high++;
    prints[at] = print += ((high << upperBits) + bits.read(upperBits)) * PIECE + bits.read(PIECE_BITS);
  }
  return { prints, end: bits.end };
}
