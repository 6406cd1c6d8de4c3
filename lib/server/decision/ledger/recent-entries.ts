import type { Entry } from '@/lib/engine/model/entries';

const KEPT_MS = 3000;
const KEPT_CHARS = 16_000_000;

/** The last few seconds that this thread committed or followed, which spares followers and results a read. Never change them. */
export class RecentEntries {
  private batches: { entries: Entry[]; first: number; chars: number; addedAt: number }[] = [];
  private chars = 0;

  add(entries: Entry[], chars: number): void {
    const addedAt = performance.now();
    if (entries[0]) {
      this.batches.push({ entries, first: entries[0].seq, chars, addedAt });
      this.chars += chars;
    }
    for (let oldest = this.batches[0]; oldest; oldest = this.batches[0]) {
      if (this.chars <= KEPT_CHARS && addedAt - oldest.addedAt < KEPT_MS) break;
      this.chars -= oldest.chars;
      this.batches.shift();
    }
  }

  /** The unbroken stretch that follows a position; empty if its first entry is not here. */
  after(seq: number, limit: number): Entry[] {
    const found: Entry[] = [];
    const start = this.batches.findLastIndex(({ first }) => first <= seq + 1);
    for (let index = start; found.length < limit; index++) {
      const batch = this.batches[index];
      const offset = seq + 1 + found.length - (batch?.first ?? Infinity);
      if (!batch || offset < 0 || offset >= batch.entries.length) break;
      found.push(...batch.entries.slice(offset, offset + limit - found.length));
    }
    return found;
  }
}
