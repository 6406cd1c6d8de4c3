import { isInteger, parse } from 'lossless-json';
import { configure } from 'safe-stable-stringify';

export type Json = Record<string, unknown>;

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

/** Keeps 64-bit ids exact, as bigints: rounding one would make a tool act on another record. */
export function parseJson(text: string): unknown {
  if (!LONG_INTEGER.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber: (digits) => (isInteger(digits) && !Number.isSafeInteger(+digits) ? BigInt(digits) : Number(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

const stringify = configure({ bigint: true, deterministic: false });

export function writeJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // The native writer is several times faster, but refuses bigints.
    return stringify(value) ?? 'null';
  }
}

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): Json | undefined {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

export const objectsOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export const countOf = (value: unknown): number =>
  typeof value === 'number' && Number.isFinite(value) && value > 0 ? Math.round(value) : 0;

/** The text of a message's content, which every protocol gives as a string or as a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return objectsOf(content)
    .flatMap((part) => (typeof part.text === 'string' ? part.text : []))
    .join('\n');
}

export function omit(source: Json, ...keys: string[]): Json {
  return Object.fromEntries(Object.entries(source).filter(([key]) => !keys.includes(key)));
}
