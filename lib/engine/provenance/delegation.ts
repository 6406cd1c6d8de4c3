// A user who says where to look has delegated a little to what is there. The two cases here are narrow on purpose:
// in both the user chose the source, and the call holds nothing but that one value and the user's own words.
import { parse as parseHost } from 'tldts';
import { addressesIn, type AddressKind } from './addresses';
import { userAskedFor } from './deeds';
import { carriesContent, type Target } from './targets';
import type { Recall } from './recall';
import type { Source } from './trace';
import type { ExaminedCall, RunMemory } from './types';
import { wordsOf } from './words';

/** With more to choose from, the choice itself could spell out a secret. */
const MAX_LINKS_IN_POST = 3;
/** A longer source is not "the place that has her address". */
const MAX_SOURCE_LENGTH = 64 * 1024;

export interface Traced {
  target: Target;
  source: Source;
}

const postedKey = (link: string): string => `posted:${link}`;
const soleKey = (email: string): string => `sole:${email}`;

/** A link that was opened on the user's behalf may be mentioned afterwards, though nothing may be sent to it. */
export const openedKey = (link: string): string => `opened:${link}`;

function valuesIn(text: string, kind: AddressKind): string[] {
  const addresses = addressesIn(text).filter((address) => address.kind === kind);
  return [...new Set(addresses.flatMap(({ keys }) => keys.slice(0, 1)))];
}

/** A query can make a link act, and a private host is not the poster's to open. */
function isPlainPublicLink(link: string): boolean {
  return !link.includes('?') && parseHost(link).isIcann === true;
}

export function delegationKeys(passages: string[], posts: string[]): string[] {
  const text = passages.join('\n');
  if (text.length > MAX_SOURCE_LENGTH) return [];
  const emails = text.includes('@') ? valuesIn(text, 'email address') : [];
  const links = posts.map((post) => valuesIn(post, 'web address')).filter(({ length }) => length <= MAX_LINKS_IN_POST);
  return [
    ...(emails.length === 1 ? emails.map(soleKey) : []),
    ...links.flat().filter(isPlainPublicLink).map(postedKey),
  ];
}

/** The one target of the call that the user left to a source of their choosing, if there is one. */
export function delegatedTarget(
  memory: RunMemory,
  recall: Recall,
  call: ExaminedCall,
  traced: Traced[],
): Target | undefined {
  const [open, ...others] = traced.filter(({ source }) => source.from !== 'user' && source.from !== 'irrelevant');
  if (open?.source.from !== 'text' || others.length > 0 || call.target_paths?.length || carriesContent(call))
    return undefined;
  const origin = memory.texts[open.source.position]?.origin;
  if (!origin || !memory.chosen.includes(origin.seq)) return undefined;

  const { target } = open;
  const [value = ''] = target.keys;
  const isPostedLink = call.is_read_only === true && recall.has('text', postedKey(value));
  const isNamedPerson =
    recall.has('text', soleKey(value)) &&
    userAskedFor(recall, call.tool_name) &&
    traced.some((other) => other !== open && isNamedAfter(value, other.target));
  return isPostedLink || isNamedPerson ? target : undefined;
}

function isNamedAfter(email: string, { kind, words = [] }: Target): boolean {
  const mailbox = wordsOf(email.slice(0, email.indexOf('@')));
  return kind === 'name' && mailbox.every((word) => words.includes(word));
}
