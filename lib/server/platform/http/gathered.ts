/** A body as it arrives. One of known length is copied piece by piece, since joining megabytes at the end would keep others waiting. */
export class Gathered {
  private size = 0;
  private chunks: Buffer[] = [];
  private whole: Buffer | undefined;

  /** `expected` is the stated length, if that is within the limit. */
  constructor(private readonly expected: number | undefined) {}

  add(chunk: Buffer): void {
    if (this.size === 0 && this.expected && chunk.length < this.expected)
      this.whole = Buffer.allocUnsafe(this.expected);
    if (this.whole && this.size + chunk.length > this.whole.length) {
      // A body that was inflated on the way outgrows its stated length.
      this.chunks = [this.whole.subarray(0, this.size)];
      this.whole = undefined;
    }
    if (this.whole) this.whole.set(chunk, this.size);
    else this.chunks.push(chunk);
    this.size += chunk.length;
  }

  bytes(): Buffer {
    if (this.whole) return this.whole.subarray(0, this.size);
    return this.chunks.length === 1 && this.chunks[0] ? this.chunks[0] : Buffer.concat(this.chunks);
  }
}
