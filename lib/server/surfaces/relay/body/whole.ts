import { ApiError, invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { writeJson } from '@/lib/server/platform/exact-json';
import { type Json, parseObject } from '../protocols/json';

/** From here on, parsing a request costs more than handing it to another thread. */
export const LARGE_REQUEST_BYTES = 32_768;

const SHORTEST_ATTACHMENT = 2000;
const ATTACHMENT = new RegExp(`"(?:data:[^,"]{0,100},)?[A-Za-z0-9+/=]{${SHORTEST_ATTACHMENT},}"`, 'g');
/** Requests nest tool schemas and arguments, so they get more room than either. */
const DEEPEST = 2 * LIMITS.nestingDepth;

/** Images and files are billed by their content, not by the length of their Base64, so they are counted apart. */
export interface Size {
  characters: number;
  attachments: number;
}

/** The JSON of a request. */
export interface Body {
  value: Json;
  size: Size;
  /** Writes it, or a request made from it. A large one is bytes, which pass between threads without a copy. */
  write(request: Json): string | Uint8Array;
}

export function sizeIn(text: string): Size {
  if (text.length < SHORTEST_ATTACHMENT) return { characters: text.length, attachments: 0 };
  let attachments = 0;
  const words = text.replace(ATTACHMENT, () => (attachments++, ''));
  return { characters: words.length, attachments };
}

export function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth > DEEPEST) return true;
  for (const key in value) if (isTooDeep((value as Json)[key], depth + 1)) return true;
  return false;
}

export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

function write(request: Json): string | Uint8Array {
  const text = writeJson(request);
  return text.length < LARGE_REQUEST_BYTES ? text : Buffer.from(text);
}

export function readWhole(bytes: Uint8Array): Body {
  const text = asBuffer(bytes).toString();
  const value = parseObject(text);
  if (!value) throw new ApiError('invalid_json', 'body: is not a JSON object; check its quotes, commas and brackets.');
  if (isTooDeep(value, 1)) throw invalidField('body', `is nested more than ${DEEPEST} levels deep; flatten it`);
  return { value, size: sizeIn(text), write };
}
