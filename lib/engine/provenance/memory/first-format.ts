// Earlier releases took a print from the start of a key's fingerprint, and stored prints as one string. No word can be
// read back to print it anew, so a run that has such prints keeps them among its others and looks up both.
import type { Origin } from '../../model/planted';
import { append, clearancesOf, emptyMemory } from './memory';
import type { Fingerprint, Prints, RunMemory } from './types';

export interface FirstMemory {
  vouchers: Record<string, { said: string; fields: string; chosen: number[] }>;
  echoed: string;
  texts: { origin?: Origin; prints: string }[];
  overflowed: boolean;
  doubted?: number[];
}

const LENGTH = 7;
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => ALPHABET.indexOf(String.fromCharCode(code)));

function numberAt(text: string, start: number): number {
  let print = 0;
  for (let at = start; at < start + LENGTH; at++) print = print * 64 + (DIGITS[text.charCodeAt(at)] as number);
  return print;
}

export const firstPrintOf = (key: string, fingerprint: Fingerprint): number => numberAt(fingerprint(key), 0);

export function readFirstPrints(text: string): Prints {
  const prints = new Float64Array(text.length / LENGTH).map((_, at) => numberAt(text, at * LENGTH)).sort();
  return prints.filter((print, at) => print !== prints[at - 1]);
}

export function readFirstMemory({ vouchers, echoed, texts, overflowed, doubted }: FirstMemory): RunMemory {
  const memory: RunMemory = { ...emptyMemory(), overflowed, doubted, has_first_format: true };
  for (const [key_id, own] of Object.entries(vouchers)) {
    clearancesOf(memory, key_id).chosen = own.chosen;
    for (const table of ['said', 'fields'] as const)
      append(memory, { table, key_id, prints: readFirstPrints(own[table]) });
  }
  append(memory, { table: 'echoed', prints: readFirstPrints(echoed) });
  for (const { origin, prints } of texts) append(memory, { table: 'text', origin, prints: readFirstPrints(prints) });
  return memory;
}
