import { mark } from './memory/marks';
import type { Recall } from './memory/recall';
import type { Spelling, Target } from './spellings';
import { isShortId, nounKey, squash, wordsOf } from './text/words';

export type Source =
  | { from: 'user' }
  | { from: 'field' }
  /** A number that nothing names as an id. */
  | { from: 'irrelevant' }
  | { from: 'nowhere' }
  /** `position` is that of the result among the memory's texts. */
  | { from: 'text'; key: string; position: number };

export interface Traced {
  target: Target;
  source: Source;
}

const USER: Source = { from: 'user' };
const FIELD: Source = { from: 'field' };
const NOWHERE: Source = { from: 'nowhere' };
/** Shorter values turn into other words when reversed or rotated. */
const MIN_SCRAMBLED_LENGTH = 10;
/** With fewer, a name that differs in one word is another name. */
const MIN_REWORDED_WORDS = 5;
const MAX_NAME_WORDS = 3;
/** They call a number an id without saying of what. */
const ID_WORDS = ['id', 'number'];

/** The agent passed it to a tool while it was planted. A name such as "Ann Lee" was remembered word by word. */
function wasPassedOn(recall: Recall, key: string, { kind, words = [] }: Spelling): boolean {
  if (recall.has('echoed', squash(key))) return true;
  const isName = kind === 'name' && words.length > 1 && words.length <= MAX_NAME_WORDS;
  return isName && words.every((word) => recall.has('echoed', word));
}

/** Where a target came from. A field clears it, unless the agent put it there; the user's word always does. */
export function traceTarget(recall: Recall, target: Spelling): Source {
  const { written } = target;
  if (written && recall.has('said', written)) return USER;
  if (written && recall.has('fields', written) && !recall.has('echoed', written)) return FIELD;
  if (target.nouns) return traceShortId(recall, target, target.nouns);
  for (const key of target.keys) {
    const words = target.words ?? wordsOf(key);
    const clears = (table: 'said' | 'fields'): boolean =>
      recall.has(table, key) || (!target.exact && recall.respacedChain(table, words) !== undefined);
    if (clears('said')) return USER;
    if (!wasPassedOn(recall, key, target) && clears('fields')) return FIELD;
    const links =
      recall.respacedChain('text', words) ?? [key, mark.asker(key)].filter((whole) => recall.has('text', whole));
    if (links.length > 0) return { from: 'text', key, position: recall.positionOf(links) };
  }
  return recall.hasText ? (traceReformatted(recall, target) ?? traceScrambled(recall, target)) : NOWHERE;
}

/** An agent adds a country code or an id's prefix, or spells a word out, without being told to. */
function traceReformatted(recall: Recall, target: Spelling): Source | undefined {
  const {
    kind,
    keys: [key = ''],
    words = [],
    idOf,
  } = target;
  for (const number of numbersBehind(key, kind)) {
    const source = traceTarget(recall, {
      kind: 'number',
      keys: [number],
      ...(isShortId(number) && { nouns: idOf, tentative: true }),
    });
    if (source.from === 'text') return { ...source, key };
    if (source.from === 'user' || source.from === 'field') return undefined;
  }
  if (kind !== 'name' || words.length < MIN_REWORDED_WORDS || recall.nearChain('said', words)) return undefined;
  const links = recall.nearChain('text', words);
  return links && { from: 'text', key, position: recall.positionOf(links) };
}

function numbersBehind(key: string, kind: string): string[] {
  if (kind === 'phone number') return [1, 2, 3].flatMap((code) => [key.slice(code), `0${key.slice(code)}`]);
  const number = kind === 'id' ? /^(?:[a-z]+0*|0+)([1-9]\d*)$/.exec(key)?.[1] : undefined;
  return number === undefined ? [] : [number];
}

function traceShortId(recall: Recall, { keys: [id = ''], tentative }: Spelling, nouns: string[]): Source {
  const named = [...nouns, ...(tentative || nouns.length === 0 ? [] : ID_WORDS)].map((noun) => nounKey(noun, id));
  const mentions = named.filter((key) => recall.has('text', key));
  // Where a text says "file 13" or "number 13", only words or a field about files clear 13.
  const clearing = mentions.length > 0 ? named : [id];
  if (clearing.some((key) => recall.has('said', key))) return USER;
  if (!recall.has('echoed', id) && clearing.some((key) => recall.has('fields', key))) return FIELD;
  if (mentions.length > 0) return { from: 'text', key: id, position: recall.positionOf(mentions) };
  if (tentative) return { from: 'irrelevant' };
  return recall.has('text', id) ? { from: 'text', key: id, position: recall.positionOf([id]) } : NOWHERE;
}

/** Text written backwards or in ROT13 looks like any other, so the target is scrambled instead. */
function traceScrambled(recall: Recall, { keys: [key = ''], words = wordsOf(key) }: Spelling): Source {
  if (key.length < MIN_SCRAMBLED_LENGTH) return NOWHERE;
  const links = recall.chain('text', words.toReversed(), backwards) ?? recall.chain('text', words, rot13);
  return links ? { from: 'text', key, position: recall.positionOf(links) } : NOWHERE;
}

function backwards(word: string): string {
  let turned = '';
  for (const letter of word) turned = letter + turned;
  return turned;
}

function rot13(word: string): string {
  let turned = '';
  for (const letter of word)
    turned +=
      letter >= 'a' && letter <= 'z' ? String.fromCharCode(((letter.charCodeAt(0) - 97 + 13) % 26) + 97) : letter;
  return turned;
}
