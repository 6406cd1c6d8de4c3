import { MASK } from '@/lib/engine/redaction/detectors';
import { redactText } from '@/lib/engine/redaction/redact';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** In a script that has no spaces, each character is a word. */
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const ASCII_WORD = /[a-z0-9]+/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const JSON_ESCAPE = /\\(?:u[0-9a-f]{4}|.)/g;
const TERM = /["“]([^"“”]*)["”]|\S+/g;

export const isAscii = (text: string): boolean => !BEYOND_ASCII.test(text);

function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  return (isAscii(lower) ? lower.match(ASCII_WORD) : lower.normalize().match(WORD)) ?? [];
}

/** JSON escapes only what is no part of a word, so the text need not be parsed. */
export function wordsOfJson(json: string): string[] {
  return wordsOf(json.includes('\\') ? json.replace(JSON_ESCAPE, ' ') : json);
}

/** The log keeps only the domain of an email address. */
function asLogged(term: string): string {
  const masked = redactText(term);
  return masked.includes(`${MASK}@`) ? masked : term;
}

/** The runs of words that must all occur: one for each quotation, and for each thing between spaces. */
export function phrasesOf(q: string): string[][] {
  const terms = Array.from(q.matchAll(TERM), ([whole, quoted]) => quoted ?? whole);
  return terms.map((term) => wordsOf(asLogged(term))).filter((words) => words.length > 0);
}

export function hasPhrases(json: string, phrases: string[][]): boolean {
  const text = ` ${wordsOfJson(json).join(' ')} `;
  return phrases.every((words) => text.includes(` ${words.join(' ')} `));
}
