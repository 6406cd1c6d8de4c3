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

export function packPrints(prints: Prints): Buffer {
  const upperBits = lowBitsFor(prints.length) - PIECE_BITS;
  const unit = PIECE * (1 << upperBits);
  const mostBits = prints.length * (PIECE_BITS + upperBits + 1) + 2 ** PRINT_BITS / unit;
  const bytes = Buffer.allocUnsafe(COUNT_BYTES + Math.ceil(mostBits / 8) + 1);
  let [end, waiting, waitingBits] = [bytes.writeUIntLE(prints.length, 0, COUNT_BYTES), 0, 0];
  const write = (value: number, bits: number): void => {
    waiting |= value << waitingBits;
    for (waitingBits += bits; waitingBits >= 8; waitingBits -= 8, waiting >>>= 8) bytes[end++] = waiting;
  };
  for (let at = 0, previous = 0; at < prints.length; previous = prints[at++] as number) {
    const gap = (prints[at] as number) - previous;
    const upper = Math.floor(gap / PIECE);
    write(0, upper >>> upperBits);
    write(((upper & ((1 << upperBits) - 1)) << 1) | 1, upperBits + 1);
    write(gap - upper * PIECE, PIECE_BITS);
  }
  write(0, 7);
  return bytes.subarray(0, end);
}

/** Throws if the bytes end early. */
export function unpackPrints(bytes: Buffer, start = 0): { prints: Prints; end: number } {
  const prints = new Float64Array(bytes.readUIntLE(start, COUNT_BYTES));
  const upperBits = lowBitsFor(prints.length) - PIECE_BITS;
  let [end, waiting, waitingBits] = [start + COUNT_BYTES, 0, 0];
  const read = (bits: number): number => {
    for (; waitingBits < bits; waitingBits += 8) {
      if (end === bytes.length) throw new RangeError('Stored prints are cut short.');
      waiting |= (bytes[end++] as number) << waitingBits;
    }
    const value = waiting & ((1 << bits) - 1);
    waiting >>>= bits;
    waitingBits -= bits;
    return value;
  };
  for (let at = 0, print = 0; at < prints.length; at++) {
    let high = 0;
    while (read(1) === 0) high++;
    prints[at] = print += ((high << upperBits) + read(upperBits)) * PIECE + read(PIECE_BITS);
  }
  return { prints, end };
}
