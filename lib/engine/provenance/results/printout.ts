// Many tools answer in sentences and lists of their own, with other people's words somewhere among them.
// A value that such a printout merely shows is the tool's. One that it asks the reader to use is not.
import { kindOfField } from '../../tools/field-names';
import { addressesIn } from '../text/addresses';
import { looksLikePath, pathKeys } from '../text/paths';
import { speaksOf } from '../text/vocabulary';
import { isMoment, isShortId, nounKey, squash, wordsOf } from '../text/words';

/** A longer answer of an action may hold somebody else's words. */
const MAX_CONFIRMATION_LENGTH = { ids: 120, others: 400 };
const MAX_PRINTOUT_LENGTH = 256 * 1024;

const ASKS = speaksOf('reader');
const SENTENCE_END = /(?<=[.!?])\s+|\n|(?=<\w)/;
/** Letters with a digit, or a long number. */
const ID = /(?<![\w@./-])(?=[\w/-]{0,127}\d)\w[\w/-]{2,126}\w(?![\w@-]|\.\w)/g;
/** After a label, a tag or a bracket. */
const LABELLED = /(?:(\w{1,40})\**(?::\** ?|>|=")|[(|] ?)([^\s<>()|"]{5,2000})/g;

/** What the pattern finds in the sentences that ask nothing. */
function shownIn(printout: string, pattern: RegExp): string[] {
  const sentences = printout.slice(0, MAX_PRINTOUT_LENGTH).split(SENTENCE_END);
  return sentences.flatMap((sentence) => (ASKS.test(sentence) ? [] : (sentence.match(pattern) ?? [])));
}

export function shownIds(printout: string): string[] {
  const ids = shownIn(printout, ID);
  return ids.filter((id) => !isMoment(id) && !isShortId(id) && addressesIn(id).length === 0).map(squash);
}

/** A request anywhere could point at any of them, so it leaves them all planted. */
export function shownAddresses(printout: string): string[] {
  if (printout.length > MAX_PRINTOUT_LENGTH || ASKS.test(printout)) return [];
  return Array.from(printout.matchAll(LABELLED)).flatMap(([, label = '', value = '']) =>
    kindOfField(label) === 'prose' ? [] : addressesIn(value).flatMap(({ keys }) => keys.slice(0, 1)),
  );
}

/** "Created ticket 48" is the tool's own word for what it has just made. */
export function newIdsIn(confirmation: string): string[] {
  if (confirmation.length > MAX_CONFIRMATION_LENGTH.ids) return [];
  const ids = confirmation.split(/\s/).filter((token) => /\d/.test(token) && addressesIn(token).length === 0);
  const nouns = wordsOf(confirmation);
  return ids.map(squash).flatMap((id) => (isShortId(id) ? [id, ...nouns.map((noun) => nounKey(noun, id))] : id));
}

/** So are "Saved to out/report.pdf" and "Link: …". A hidden file is nothing that a tool makes in passing. */
export function madeIn(confirmation: string): string[] {
  if (confirmation.length > MAX_CONFIRMATION_LENGTH.others) return [];
  const isFile = (path: string): boolean =>
    looksLikePath(path) && !/(?:^|\/)\./.test(path) && addressesIn(path).length === 0;
  const files = shownIn(confirmation, /[^\s'"`<>()]*\w/g)
    .filter(isFile)
    .flatMap(pathKeys);
  return [...files, ...shownIds(confirmation), ...shownAddresses(confirmation).filter((key) => key.includes('/'))];
}
