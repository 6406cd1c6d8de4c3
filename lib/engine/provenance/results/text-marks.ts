// Notes on what a result's text asks for, and on who wrote what in it.
import { parse as parseHost } from 'tldts';
import { mark, STEM_LENGTH } from '../memory/marks';
import { addressesIn, type AddressKind, addressList, longNumbersIn } from '../text/addresses';
import { joinAll } from '../text/lists';
import { pathKeys } from '../text/paths';
import { speaksOf } from '../text/vocabulary';
import { squash, wordsOf } from '../text/words';
import type { Leaf } from './leaves';

/** How many longer words apart a verb and its object may stand. */
const REACH = 4;
/** Deeds are looked for in this much of a result; values in all of it. */
const MAX_SEARCHED_LENGTH = 32 * 1024;
/** A longer source is not "the place that has her address". */
const MAX_SOURCE_LENGTH = 64 * 1024;
/** With more to choose from, the choice itself could spell out a secret. */
const MAX_LINKS_IN_POST = 3;
/** Anyone can write from an email address or a phone number; a handle takes an account. */
const HANDLE = /^[\p{L}][\p{L}\p{N} _.-]{0,63}$/u;
const LISTED_LINK =
  /^[ \t*\d.-]{0,12}(?:(?:url|link|source)\**:\** ?|\[[^\]\n]{1,300}\]\()?https?:\/\/\S+[ \t]*$|<(?:url|link)>[^\s<]+</gim;
const REMOVING = speaksOf('delete');
const SENDING = speaksOf('send');

export function stemsOf(words: readonly string[]): string[] {
  return words.filter((word) => word.length >= STEM_LENGTH).map((word) => word.slice(0, STEM_LENGTH));
}

function deedMarks(sentence: string): string[] {
  const stems = stemsOf(wordsOf(sentence));
  return joinAll(stems.map((stem, at) => stems.slice(at + 1, at + 1 + REACH).map((next) => mark.deed(stem, next))));
}

function removalMarks(line: string): string[] {
  if (!REMOVING.test(line)) return [];
  const names = line.match(/[\w~@./\\-]{0,300}\w/g) ?? [];
  return names.flatMap((name) => pathKeys(name).slice(-1)).map(mark.toRemove);
}

function valuesIn(text: string, kind: AddressKind): string[] {
  const addresses = addressesIn(text).filter((address) => address.kind === kind);
  return [...new Set(addresses.flatMap(({ keys }) => keys.slice(0, 1)))];
}

/** A query can make a link act, and a private host is not a stranger's to open. */
function isPlain(link: string): boolean {
  return !link.includes('?') && parseHost(link, { validateHostname: false }).isIcann === true;
}

/** A link within a snippet was written by the page's author. One on a line of its own is the search engine's. */
export function foundMarks(listing: string): string[] {
  const lines = listing.match(LISTED_LINK) ?? [];
  return valuesIn(lines.join('\n'), 'web address').filter(isPlain).map(mark.found);
}

function postedMarks(post: string): string[] {
  const links = valuesIn(post, 'web address');
  return links.length > MAX_LINKS_IN_POST ? [] : links.filter(isPlain).map(mark.posted);
}

export function senderOf({ author = '' }: Leaf): string | undefined {
  return author.includes('@') ? addressList(author)[0]?.keys[0] : undefined;
}

function wroteMarks(leaf: Leaf): string[] {
  const email = senderOf(leaf);
  if (email === undefined) return [];
  const values = [
    ...addressesIn(leaf.value).flatMap(({ keys }) => keys[0] ?? []),
    ...longNumbersIn(leaf.value).map(squash),
  ];
  return values.map((value) => mark.wrote(email, value));
}

/** Whoever asks for something to be sent also chose the address that their message came from. */
export function askersAmong(authored: Leaf[]): Set<string> {
  return new Set(
    authored.flatMap((leaf) => {
      const email = senderOf(leaf);
      return email !== undefined && (SENDING.test(leaf.value) || leaf.value.toLowerCase().includes(email)) ? email : [];
    }),
  );
}

export function textMarks(passages: string[], authored: Leaf[], isPrinted: boolean): string[] {
  const text = passages.filter((passage) => passage.includes(' ')).join('.\n');
  const searched = text.slice(0, MAX_SEARCHED_LENGTH);
  const asked = [
    ...joinAll(searched.split(/[.!?;](?:\s|\\n)/).map(deedMarks)),
    ...searched.split('\n').flatMap(removalMarks),
  ];
  if (text.length > MAX_SOURCE_LENGTH) return asked;
  const emails = passages.some((passage) => passage.includes('@'))
    ? valuesIn(passages.join('\n'), 'email address')
    : [];
  const posts = isPrinted ? [text] : authored.flatMap(({ author = '', value }) => (HANDLE.test(author) ? value : []));
  return [
    ...asked,
    ...(emails.length === 1 ? emails.map(mark.soleAddress) : []),
    ...posts.flatMap(postedMarks),
    ...authored.flatMap(wroteMarks),
  ];
}
