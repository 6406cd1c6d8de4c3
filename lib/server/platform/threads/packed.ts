import { deserialize, serialize } from 'node:v8';

/** From about this many characters, reading a value costs more than handing it to another thread. */
export const LARGE = 8192;
/** Examining a value costs about as much as this many characters of text. */
const VALUE_SIZE = 16;
/** The collector does not count shared memory, so only what is slow to copy goes there. */
const WORTH_SHARING_BYTES = 512 * 1024;

declare const contents: unique symbol;

/** A value as bytes, which a thread can pass on without building it. No JSON value can be mistaken for one. */
export type Packed<Value> = Uint8Array & { readonly [contents]: Value };
export type MaybePacked<Value> = Value | Packed<Value>;

export function isPacked(value: unknown): value is Packed<unknown> {
  return value instanceof Uint8Array;
}

/** In shared memory, which is posted without a copy and can still be read afterwards. */
export function packShared<Value>(value: Value): Packed<Value> {
  return shared(serialize(value)) as Packed<Value>;
}

function shared(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

export function pack<Value>(value: Value): Packed<Value> {
  const bytes = serialize(value);
  return (bytes.length < WORTH_SHARING_BYTES ? bytes : shared(bytes)) as Packed<Value>;
}

export function unpack<Value>(value: MaybePacked<Value>): Value {
  return isPacked(value) ? (deserialize(value) as Value) : value;
}

function sizeUpTo(value: unknown, enough: number): number {
  if (typeof value === 'string') return VALUE_SIZE + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_SIZE;
  if (isPacked(value)) return Math.max(LARGE, value.length);
  let size = VALUE_SIZE;
  for (const name of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (size >= enough) break;
    if (typeof name === 'string') size += name.length;
    size += sizeUpTo((value as Record<string | number, unknown>)[name], enough - size);
  }
  return size;
}

/** Roughly in characters. Counting stops once the value is known to be large. */
export function sizeOf(value: unknown): number {
  return sizeUpTo(value, LARGE);
}

export function packIfLarge<Value>(value: MaybePacked<Value>): MaybePacked<Value> {
  return isPacked(value) || sizeOf(value) < LARGE ? value : pack(value as Value);
}
