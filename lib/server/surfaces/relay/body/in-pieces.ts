import { writeJson } from '@/lib/server/platform/exact-json';
import type { Json } from '../protocols/json';
import { Cursor, Irregular } from './cursor';
import { type Piece, readPiece } from './pieces';
import { asBuffer, type Body, readWhole } from './whole';

/** A request beyond either would push out the pieces of many others. */
const MOST = { bytes: 4_000_000, pieces: 10_000 };

const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST, COMMA, COLON] = [...'{}[],:'].map((sign) =>
  Buffer.from(sign),
) as [Buffer, Buffer, Buffer, Buffer, Buffer, Buffer];

function write(request: Json, pieces: Piece[]): Uint8Array {
  const known = new Map(pieces.map(({ value, written }) => [value, written]));
  const bytesOf = (value: unknown): Uint8Array => known.get(value) ?? Buffer.from(writeJson(value ?? null));
  const parts: Uint8Array[] = [OPEN_OBJECT];
  for (const [name, value] of Object.entries(request)) {
    if (value === undefined) continue;
    if (parts.length > 1) parts.push(COMMA);
    parts.push(bytesOf(name), COLON);
    if (Array.isArray(value)) {
      parts.push(OPEN_LIST);
      value.forEach((item, at) => (at === 0 ? parts.push(bytesOf(item)) : parts.push(COMMA, bytesOf(item))));
      parts.push(CLOSE_LIST);
    } else parts.push(bytesOf(value));
  }
  parts.push(CLOSE_OBJECT);
  return Buffer.concat(parts);
}

function read(bytes: Buffer, owner: string): Body {
  const cursor = new Cursor(bytes);
  const pieces: Piece[] = [];
  const size = { characters: bytes.length, attachments: 0 };

  function piece(): unknown {
    const found = readPiece(cursor, owner, pieces.at(-1));
    if (pieces.push(found) > MOST.pieces) throw new Irregular();
    size.characters += found.size.characters - found.bytes.length;
    size.attachments += found.size.attachments;
    return found.value;
  }

  function field(): [string, unknown] {
    const name = piece();
    if (typeof name !== 'string') throw new Irregular();
    cursor.expect(':');
    return [name, cursor.takes('[') ? cursor.members(']', piece) : piece()];
  }

  cursor.expect('{');
  const value = Object.fromEntries(cursor.members('}', field));
  if (!cursor.isAtEnd) throw new Irregular();
  return { value, size, write: (request) => write(request, pieces) };
}

/** The same as `readWhole`, at next to no cost for what this thread has lately read for the same owner. */
export function readInPieces(bytes: Uint8Array, owner: string): Body {
  try {
    if (bytes.length <= MOST.bytes) return read(asBuffer(bytes), owner);
  } catch (error) {
    if (!(error instanceof Irregular)) throw error;
  }
  return readWhole(bytes);
}
