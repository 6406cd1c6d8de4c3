import { mark } from '../memory/marks';
import { PrintSet } from '../memory/print-set';
import type { Fingerprint, MemoryUpdate } from '../memory/types';
import { addressesIn, hostOfLink } from '../text/addresses';
import { wordsOf } from '../text/words';
import { addAll, addTrustedText } from './fields';

/** Capitalised, or where a sentence puts a person. An attacker could pick any other word for a mailbox. */
const NAME =
  /(?<!\p{L})\p{Lu}\p{L}+|(?<=\b(?:to|from|with|ask|tell) )(?!(?:my|our|the|an?|all|any|each|every|this|that|me|it)\b)\p{L}+/gu;

export function readMessage(content: string, fingerprint: Fingerprint): MemoryUpdate {
  const said = new PrintSet(fingerprint);
  addTrustedText(said, content);
  addAll(said, [...new Set(wordsOf(content))].map(mark.stem));
  addAll(said, wordsOf(content.match(NAME)?.join(' ') ?? '').map(mark.person));
  const links = addressesIn(content).flatMap(({ kind, keys }) => (kind === 'web address' ? keys.slice(0, 1) : []));
  addAll(said, links.filter((link) => link === hostOfLink(link)).map(mark.wholeSite));
  return { said: said.sorted() };
}
