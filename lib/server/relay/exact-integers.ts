import { isObject, type Json } from './protocols/json';

function restore(original: unknown, judged: unknown): unknown {
  if (typeof original === 'bigint') return Number(original) === judged ? original : judged;
  if (Array.isArray(original) && Array.isArray(judged)) return judged.map((item, at) => restore(original[at], item));
  return isObject(original) && isObject(judged) ? withExactIntegers(original, judged) : judged;
}

/** The engine reads numbers as doubles, so rewritten arguments get back the 64-bit ids that it left alone. */
export function withExactIntegers(original: Json, judged: Json): Json {
  return Object.fromEntries(Object.entries(judged).map(([name, value]) => [name, restore(original[name], value)]));
}
