const ENTRY_BYTES = 80;

/** Remembers the keys most recently set: about `budgetBytes` of them at least, and twice that at most. */
export class RecentMap<Value> {
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();
  private bytes = 0;

  constructor(private readonly budgetBytes: number) {}

  get(key: string): Value | undefined {
    return this.current.get(key) ?? this.previous.get(key);
  }

  set(key: string, value: Value): void {
    const { size } = this.current;
    if (this.current.set(key, value).size > size) this.bytes += ENTRY_BYTES + key.length;
    if (this.bytes < this.budgetBytes) return;
    this.previous = this.current;
    this.current = new Map();
    this.bytes = 0;
  }
}
