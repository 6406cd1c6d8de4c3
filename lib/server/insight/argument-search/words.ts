import { MASK } from '@/lib/engine/redaction/detectors';
import { redactText } from '@/lib/engine/redaction/redact';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD_PART = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;
/** In a script that has no spaces, each character is a word. */
const WORD = new RegExp(`[${UNSPACED}]|(?:${WORD_PART})+`, 'gu');
const WORD_START = new RegExp(`[${UNSPACED}]|(?<!${WORD_PART})`, 'uy');
const ASCII_WORD = /[a-z0-9]+/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
const JSON_ESCAPE = /\\(?:u[0-9a-f]{4}|.)/g;
const TERM = /["“]([^"“”]*)["”]|\S+/g;
/** Each word of a search may cost `hasPhrase` a pass over the text, so for more the whole text is cut once. */
const FEW_WORDS = 4;

export const isAscii = (text: string): boolean => !BEYOND_ASCII.test(text);

const folded = (text: string): string => text.toLowerCase().normalize();

/** JSON escapes only what is no part of a word, so the text need not be parsed. */
const textOfJson = (json: string): string => folded(json.includes('\\') ? json.replace(JSON_ESCAPE, ' ') : json);

const wordsIn = (text: string): string[] => text.match(isAscii(text) ? ASCII_WORD : WORD) ?? [];

export const wordsOfJson = (json: string): string[] => wordsIn(textOfJson(json));

/** The log keeps only the domain of an email address. */
function asLogged(term: string): string {
  const masked = redactText(term);
  return masked.includes(`${MASK}@`) ? masked : term;
}

/** The runs of words that must all occur: one for each quotation, and for each thing between spaces. */
export function phrasesOf(q: string): string[][] {
  const terms = Array.from(q.matchAll(TERM), ([whole, quoted]) => quoted ?? whole);
  return terms.map((term) => wordsIn(folded(asLogged(term)))).filter((words) => words.length > 0);
}

/** Cuts the text into words only where the first one occurs. */
function hasPhrase(text: string, words: string[]): boolean {
  const [first = ''] = words;
  for (let at = text.indexOf(first); at >= 0; at = text.indexOf(first, at + 1)) {
    WORD_START.lastIndex = WORD.lastIndex = at;
    if (WORD_START.test(text) && words.every((word) => WORD.exec(text)?.[0] === word)) return true;
  }
  return false;
}

export function hasPhrases(json: string, phrases: string[][]): boolean {
  const text = textOfJson(json);
  if (phrases.flat().length <= FEW_WORDS) return phrases.every((words) => hasPhrase(text, words));
  const spaced = ` ${wordsIn(text).join(' ')} `;
  return phrases.every((words) => spaced.includes(` ${words.join(' ')} `));
}
