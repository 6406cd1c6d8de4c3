import { PRINT_BITS, printOf, secretOf } from './prints';
import { sipHash42 } from './siphash';
import type { Fingerprint, Prints } from './types';

const EMPTY = -1;
const FIRST_SLOTS = 64;
const SLOTS_PER_PRINT = 1.6;
const BATCH = 256;
const PRINT_RANGE = 2 ** PRINT_BITS;

/** Collects the distinct prints of keys. A print's slot follows its value, so the table is all but sorted already. */
export class PrintSet {
  private count = 0;
  private waiting = 0;
  private slots = new Float64Array(FIRST_SLOTS).fill(EMPTY);
  /** Prints are placed in batches, since the processor can then wait for many far parts of the table at once. */
  private readonly batch: number[] = [];
  private readonly secret: DataView;

  constructor(fingerprint: Fingerprint) {
    this.secret = secretOf(fingerprint);
  }

  get size(): number {
    this.placeBatch();
    return this.count;
  }

  /** Cheaper than asking for the size. */
  exceeds(size: number): boolean {
    return this.count + this.waiting > size && this.size > size;
  }

  add(key: string): void {
    this.insert(printOf(key, this.secret));
  }

  /** A key as `writeKey` wrote it. */
  addWritten(bytes: DataView, start: number, end: number): void {
    this.insert(sipHash42(this.secret, bytes, start, end));
  }

  sorted(): Prints {
    const prints = new Float64Array(this.size);
    const { slots } = this;
    for (let slot = 0, count = 0; slot < slots.length; slot++) {
      const print = slots[slot] as number;
      if (print === EMPTY) continue;
      let at = count++;
      for (; at > 0 && (prints[at - 1] as number) > print; at--) prints[at] = prints[at - 1] as number;
      prints[at] = print;
    }
    return prints;
  }

  private insert(print: number): void {
    this.batch[this.waiting++] = print;
    if (this.waiting === BATCH) this.placeBatch();
  }

  private placeBatch(): void {
    this.reserve(this.waiting);
    for (let at = 0; at < this.waiting; at++) if (place(this.slots, this.batch[at] as number)) this.count++;
    this.waiting = 0;
  }

  /** Makes room for so many more. */
  reserve(more: number): void {
    const { slots } = this;
    const wanted = (this.count + more) * SLOTS_PER_PRINT;
    if (wanted <= slots.length) return;
    this.slots = new Float64Array(2 ** Math.ceil(Math.log2(wanted))).fill(EMPTY);
    for (let slot = 0; slot < slots.length; slot++) if (slots[slot] !== EMPTY) place(this.slots, slots[slot] as number);
  }
}

/** False if it was there already. */
function place(slots: Float64Array, print: number): boolean {
  let slot = ((print / PRINT_RANGE) * slots.length) | 0;
  for (; slots[slot] !== EMPTY; slot = (slot + 1) & (slots.length - 1)) if (slots[slot] === print) return false;
  slots[slot] = print;
  return true;
}

export function printsOf(keys: Iterable<string>, fingerprint: Fingerprint): Prints {
  const prints = new PrintSet(fingerprint);
  for (const key of keys) prints.add(key);
  return prints.sorted();
}
