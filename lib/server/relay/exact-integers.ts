import { isObject, type Json } from './protocols/json';

/** The engine reads numbers as doubles, so it gets a 64-bit id as text: rules and approvers then see every digit. */
export function textToJudge(args: Json): string {
  try {
    return JSON.stringify(args);
  } catch {
    return JSON.stringify(args, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
  }
}

function restore(original: unknown, judged: unknown): unknown {
  if (typeof original === 'bigint')
    return typeof judged === 'string' && /^-?[1-9]\d*$/.test(judged) ? BigInt(judged) : judged;
  if (Array.isArray(original) && Array.isArray(judged)) return judged.map((item, at) => restore(original[at], item));
  return isObject(original) && isObject(judged) ? withExactIntegers(original, judged) : judged;
}

/** In rewritten arguments, turns back into numbers the ids that were judged as text. */
export function withExactIntegers(original: Json, judged: Json): Json {
  return Object.fromEntries(Object.entries(judged).map(([name, value]) => [name, restore(original[name], value)]));
}
