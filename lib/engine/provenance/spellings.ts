// The forms in which a value may have been met before.
import type { Effect } from '../model/effect';
import { kindOfField, nounsOf } from '../tools/field-names';
import { type Address, addressesIn, addressList, webAddress } from './text/addresses';
import { readingsOf } from './text/decode';
import { looksLikePath, pathKeys } from './text/paths';
import { isMoment, isShortId, squash, wordsOf } from './text/words';

export interface Spelling {
  /** What an approver is told that it is. */
  kind: string;
  /** Most specific first. The first one that the run has met decides. */
  keys: string[];
  /** A look-alike of a known address is another address, so punctuation counts when clearing it. */
  exact?: boolean;
  /** The value's own words, where its key has lost them. */
  words?: string[];
  /** For a short number: what it would be the id of. */
  nouns?: string[];
  /** For a longer id: the same, should a text give only its number. */
  idOf?: string[];
  /** Nothing says that this number is an id, unless a text names it as one. */
  tentative?: boolean;
  /** For a value found by decoding: the argument as written. What clears that clears this. */
  written?: string;
}

export interface Target extends Spelling {
  /** The argument's JSON path. */
  path: string;
  /** Absent for a value that steers nothing. It is still followed, in case a tool hands it back. */
  effect?: Effect;
  /** It stands within a message, as opposed to being where the message goes. */
  mentioned?: 'written' | 'quoted' | 'embedded';
}

const MAX_NAME_WORDS = 16;
const MAX_NAME_LENGTH = 512;

/** Every field is named, since V8 is ten times slower with objects that add fields to a spread. */
export function asTarget(spelling: Spelling, path: string, effect?: Effect, mentioned?: Target['mentioned']): Target {
  const { kind, keys, exact, words, nouns, idOf, tentative, written } = spelling;
  return { kind, keys, exact, words, nouns, idOf, tentative, written, path, effect, mentioned };
}

export function spellAddress({ kind, keys }: Address): Spelling {
  return { kind, keys, exact: kind === 'email address' || kind === 'web address' };
}

export function spellFile(path: string): Spelling {
  return { kind: 'file', keys: pathKeys(path) };
}

export function spellWords(kind: string, value: string): Spelling {
  const words = wordsOf(value);
  return { kind, keys: [words.join('')], words };
}

/** A URL, a bare host, or `user@host:path`. */
export function spellLink(value: string): Spelling[] {
  const address = webAddress(value.replace(/^[\w.-]+@([\w.-]+):(?!\d+(?:\/|$))/, '$1/'));
  return address ? [spellAddress(address)] : [];
}

export function spellDestination(value: string): Spelling[] {
  const addresses = addressList(value);
  return addresses.length > 0 ? addresses.map(spellAddress) : spellLink(value);
}

function spellWhole(name: string, value: string): Spelling[] {
  const addresses = addressesIn(value);
  if (addresses.length > 0 || value.length > MAX_NAME_LENGTH) return addresses.map(spellAddress);
  const words = wordsOf(value);
  const key = words.join('');
  if (words.length === 0 || words.length > MAX_NAME_WORDS) return [];
  const field = kindOfField(name);
  if (isShortId(key)) return [{ kind: 'id', keys: [key], nouns: nounsOf(name), tentative: field !== 'id' }];
  if (field === 'path' || (looksLikePath(value) && /[/\\]/.test(value))) return [spellFile(value)];
  if (field === 'label') return [{ kind: 'title', keys: [key], words }];
  const isId = field === 'id' || (/\d/.test(key) && !/\s/.test(value));
  return [isId ? { kind: 'id', keys: [key], words, idOf: nounsOf(name) } : { kind: 'name', keys: [key], words }];
}

/** As written, and as whatever common encodings hide in it. */
export function inEveryReading(value: string, spell: (reading: string) => Spelling[]): Spelling[] {
  const readings = readingsOf(value);
  if (readings.length === 1) return spell(value);
  const [plain = [], ...decoded] = readings.map(spell);
  const written = value.length > MAX_NAME_LENGTH ? undefined : squash(value);
  return [...plain, ...decoded.flat().map((spelling) => ({ ...spelling, written }))];
}

/** A value that names one thing, under the name of its argument. */
export function spellValue(name: string, value: string): Spelling[] {
  return isMoment(value) ? [] : inEveryReading(value, (reading) => spellWhole(name, reading));
}
