import type { Fingerprint, Prints } from './types';

/** 42 bits: a full memory confuses about one lookup in ten million, and the key rules out a search for collisions. */
const PRINT_LENGTH = 7;

export function printOf(key: string, fingerprint: Fingerprint): string {
  return fingerprint(key).slice(0, PRINT_LENGTH);
}

export function packPrints(keys: Iterable<string>, fingerprint: Fingerprint): Prints {
  return Array.from(keys, (key) => printOf(key, fingerprint))
    .sort()
    .join('');
}

export function unpackPrints(prints: Prints = ''): string[] {
  const list: string[] = [];
  for (let at = 0; at < prints.length; at += PRINT_LENGTH) list.push(prints.slice(at, at + PRINT_LENGTH));
  return list;
}
