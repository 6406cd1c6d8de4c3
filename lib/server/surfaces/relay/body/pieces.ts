// An agent sends its whole conversation again on every turn. A thread keeps the pieces that it has parsed for a while.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { writeJson } from '@/lib/server/platform/exact-json';
import { parseValue } from '../protocols/json';
import { type Cursor, Irregular } from './cursor';
import { isTooDeep, type Size, sizeIn } from './whole';

/** A field of a request, or an item of one that is a list: a message, a tool, the system prompt. */
export interface Piece {
  bytes: Uint8Array;
  /** Frozen, since requests share it. */
  value: unknown;
  size: Size;
  /** As Sluice writes the value, so that the provider cannot read something else from a repeated key. */
  written: Uint8Array;
  /** The key of the piece that came after it last time. Comparing with that spares the search for its end, and its hash. */
  next?: string;
}

const KEPT_MS = 5 * 60_000;
const KEPT_BYTES = 12_000_000;
const PIECE_OVERHEAD = 200;
/** That of an item of a list in a request. */
const DEPTH = 3;

const kept = new LRUCache<string, Piece>({
  maxSize: KEPT_BYTES,
  sizeCalculation: ({ bytes, written }) => PIECE_OVERHEAD + bytes.length + (written === bytes ? 0 : written.length),
  ttl: KEPT_MS,
  updateAgeOnGet: true,
});
let purging: NodeJS.Timeout | undefined;

function frozen(value: unknown): unknown {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

function parse(source: Buffer): Piece {
  const text = source.toString();
  // A long integer keeps its digits only inside a list or an object.
  const list = parseValue(`[${text}]`) as unknown[] | undefined;
  if (list?.length !== 1 || isTooDeep(list[0], DEPTH)) throw new Irregular();
  const [value] = list;
  const bytes = new Uint8Array(source);
  const rewritten = Buffer.from(writeJson(value));
  const written = rewritten.equals(bytes) ? bytes : new Uint8Array(rewritten);
  return { bytes, value: frozen(value), size: sizeIn(text), written };
}

/** Reads the value at the cursor. No two owners share a piece, so the time taken tells one nothing of another's. */
export function readPiece(cursor: Cursor, owner: string, before: Piece | undefined): Piece {
  cursor.skipSpaces();
  let piece = before?.next === undefined ? undefined : kept.get(before.next);
  if (!piece || !cursor.isAt(piece.bytes)) {
    const source = cursor.value();
    const key = hash('sha256', source, 'base64') + owner;
    piece = kept.get(key);
    if (!piece) kept.set(key, (piece = parse(source)));
    if (before) before.next = key;
    purging ??= setInterval(() => kept.purgeStale(), KEPT_MS / 5).unref();
  }
  cursor.at += piece.bytes.length;
  return piece;
}
