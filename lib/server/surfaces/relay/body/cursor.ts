const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const SPACES = [0x20, 0x09, 0x0a, 0x0d];

/** The text is not JSON, or not worth reading piece by piece. */
export class Irregular extends Error {}

/** A place in a JSON text. It checks what lies between values, and leaves each value to a real parser. */
export class Cursor {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  get isAtEnd(): boolean {
    this.skipSpaces();
    return this.at === this.bytes.length;
  }

  skipSpaces(): void {
    while (SPACES.includes(this.bytes[this.at] as number)) this.at++;
  }

  /** Steps over the sign if it comes next. */
  takes(sign: string): boolean {
    this.skipSpaces();
    if (this.bytes[this.at] !== sign.charCodeAt(0)) return false;
    this.at++;
    return true;
  }

  expect(sign: string): void {
    if (!this.takes(sign)) throw new Irregular();
  }

  /** Reads the members of a list or an object that has been opened. */
  members<Member>(closing: string, read: () => Member): Member[] {
    const members: Member[] = [];
    if (this.takes(closing)) return members;
    do members.push(read());
    while (this.takes(','));
    this.expect(closing);
    return members;
  }

  /** Whether the value that starts here is these bytes. A number would also match a longer one. */
  isAt(value: Uint8Array): boolean {
    const { bytes, at } = this;
    const isClosed = value[0] === QUOTE || value[0] === OPEN_OBJECT || value[0] === OPEN_LIST;
    const end = at + value.length;
    return isClosed && end <= bytes.length && bytes.compare(value, 0, value.length, at, end) === 0;
  }

  /** The bytes of the value that starts here, if it is valid. */
  value(): Buffer {
    const { bytes } = this;
    let [end, depth] = [this.at, 0];
    for (; end < bytes.length; end++) {
      const byte = bytes[end];
      if (byte === QUOTE) end = this.closingQuote(end);
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
      else if (byte !== CLOSE_OBJECT && byte !== CLOSE_LIST && byte !== COMMA) continue;
      else if (depth === 0) break;
      else if (byte !== COMMA) depth--;
      if (depth === 0) return bytes.subarray(this.at, end + 1);
    }
    return bytes.subarray(this.at, end);
  }

  private closingQuote(opening: number): number {
    const { bytes } = this;
    for (let end = bytes.indexOf(QUOTE, opening + 1); end >= 0; end = bytes.indexOf(QUOTE, end + 1)) {
      let escapes = 0;
      while (bytes[end - escapes - 1] === BACKSLASH) escapes++;
      if (escapes % 2 === 0) return end;
    }
    throw new Irregular();
  }
}
