import { PRINT_BITS, printOf, secretOf } from './prints';
import { sipHash42 } from './siphash';
import type { Fingerprint, Prints } from './types';

const EMPTY = -1;
const FIRST_SLOTS = 64;
const PRINT_RANGE = 2 ** PRINT_BITS;

/** Collects the distinct prints of keys. A print's slot follows its value, so the table is all but sorted already. */
export class PrintSet {
  size = 0;
  private slots = new Float64Array(FIRST_SLOTS).fill(EMPTY);
  private readonly secret: DataView;

  constructor(fingerprint: Fingerprint) {
    this.secret = secretOf(fingerprint);
  }

  add(key: string): void {
    this.insert(printOf(key, this.secret));
  }

  /** A key as `writeKey` wrote it. */
  addWritten(bytes: DataView, start: number, end: number): void {
    this.insert(sipHash42(this.secret, bytes, start, end));
  }

  sorted(): Prints {
    const { slots } = this;
    const prints = new Float64Array(this.size);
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
    if (!place(this.slots, print) || ++this.size * 2 <= this.slots.length) return;
    const { slots } = this;
    this.slots = new Float64Array(slots.length * 4).fill(EMPTY);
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
