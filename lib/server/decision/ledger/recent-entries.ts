/** The last few seconds of a log, in whatever form, which spares a read. Never change them. */
export class RecentEntries<Item> {
  private batches: { entries: Item[]; first: number; chars: number; addedAt: number }[] = [];
  private chars = 0;

  constructor(private readonly kept: { ms: number; chars: number }) {}

  /** `first` is the position of the first, and the others follow it without a gap. */
  add(first: number, entries: Item[], chars: number): void {
    if (entries.length > 0) {
      this.batches.push({ entries, first, chars, addedAt: performance.now() });
      this.chars += chars;
    }
    this.trim();
  }

  trim(): void {
    const now = performance.now();
    for (let oldest = this.batches[0]; oldest; oldest = this.batches[0]) {
      if (this.chars <= this.kept.chars && now - oldest.addedAt < this.kept.ms) break;
      this.chars -= oldest.chars;
      this.batches.shift();
    }
  }

  /** The unbroken stretch that follows a position; empty if its first entry is not here. */
  after(seq: number, limit: number): Item[] {
    const found: Item[] = [];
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
