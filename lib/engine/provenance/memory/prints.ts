import { sipHash42 } from './siphash';
import type { Fingerprint, Prints } from './types';

/** A full memory confuses about one lookup in ten million, and the key rules out a search for collisions. */
export const PRINT_BITS = 42;
export const NO_PRINTS: Prints = new Float64Array(0);

/** Nothing else that is fingerprinted begins like this, so no log or answer shows the key. */
const KEY_LABEL = '\0Key of prints';
const secrets = new WeakMap<Fingerprint, DataView>();

export function secretOf(fingerprint: Fingerprint): DataView {
  let secret = secrets.get(fingerprint);
  if (!secret) {
    const bytes = Buffer.alloc(16);
    bytes.write(fingerprint(KEY_LABEL), 'base64url');
    secrets.set(fingerprint, (secret = new DataView(bytes.buffer)));
  }
  return secret;
}

/** Room for the bytes of so many characters, and for what hashing reads past them. */
export const roomFor = (characters: number): number => 3 * characters + 8;

/** Writes each UTF-16 unit as UTF-8 would write a three-byte character, unless it is ASCII. Returns the end. */
export function writeKey(key: string, bytes: DataView, start: number): number {
  let end = start;
  for (let at = 0; at < key.length; at++) {
    const code = key.charCodeAt(at);
    if (code < 0x80) bytes.setUint8(end++, code);
    else {
      bytes.setUint8(end++, 0xe0 | (code >> 12));
      bytes.setUint8(end++, 0x80 | ((code >> 6) & 0x3f));
      bytes.setUint8(end++, 0x80 | (code & 0x3f));
    }
  }
  return end;
}

const SCRATCH_BYTES = 16_384;
const SCRATCH = new DataView(new ArrayBuffer(SCRATCH_BYTES));

export function printOf(key: string, secret: DataView): number {
  const room = roomFor(key.length);
  const bytes = room <= SCRATCH_BYTES ? SCRATCH : new DataView(new ArrayBuffer(room));
  return sipHash42(secret, bytes, 0, writeKey(key, bytes, 0));
}
