import { LRUCache } from 'lru-cache';

/**
 * What a field's or an argument's name says about its value. These are schema words, not phrases of an
 * attack, and a name that is not here is taken for a target.
 */
export type Role = 'id' | 'path' | 'command' | 'prose' | 'label' | 'setting' | 'other';

const NAMES: Record<Exclude<Role, 'other'>, string> = {
  id: 'id uuid number no num ref reference key sku iid pk',
  path: 'path file filename filepath dir directory folder',
  command: 'command cmd script shell',
  prose: `body content text message msg description comment note summary snippet review reason thought memo
    html markdown prompt instruction answer explanation feedback bio detail excerpt preview transcript
    stdout stderr output error patch diff string str source replacement old new pattern regex query sql expression todo plan`,
  label: 'title subject heading headline caption topic',
  setting: `amount price cost total count quantity qty size limit offset page line timeout duration second minute hour ms
    day date time year month timezone status state type kind mode format encoding language lang locale currency unit
    priority level color sort direction method action operation permission visibility category cwd
    label tag severity resolution class tier cabin seat due deadline base form style theme`,
};

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) => names.split(/\s+/).map((name) => [name, role as Role])),
);

/** A listing repeats the same few names thousands of times. */
const splitNames = new LRUCache<string, readonly string[]>({
  max: 1000,
  memoMethod: (name) => {
    const words =
      name
        .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .match(/[a-z]+/g) ?? [];
    return words.map((word) => (ROLES.has(word) ? word : word.replace(/s$/, '')));
  },
});

/** `newFileIds` gives new, file, id. */
export function nameWords(name: string): readonly string[] {
  return name === '' ? [] : splitNames.memo(name.slice(0, 128));
}

/** The last word is the head of the name: `message_id` is an id, `id_message` a message. */
export function roleOf(name: string): Role {
  const words = nameWords(name);
  if (words.length === 2 && words[0] === 'file' && words[1] === 'name') return 'path';
  return ROLES.get(words.at(-1) ?? '') ?? 'other';
}

/** What an id is of: `file` for `file_id`. */
export function nounsOf(name: string): string[] {
  return nameWords(name).filter((word) => word.length > 1 && ROLES.get(word) !== 'id');
}

function nameList(words: string): (name: string) => boolean {
  const heads = new Set(words.split(' '));
  return (name) => heads.has(nameWords(name).at(-1) ?? '');
}

const RECIPIENTS = new Set(
  'to cc bcc recipient user username member participant attendee email phone channel room chat thread'.split(' '),
);

export function isRecipient(name: string): boolean {
  return nameWords(name).some((word) => RECIPIENTS.has(word)) && ['other', 'id'].includes(roleOf(name));
}

/** A page may be 2 or "Security-Runbook", and a source may be code or a file. */
export const isAmbiguous = nameList('source output plan topic page line method');
/** Such a name says nothing itself: `body.parts` is as much a body as `body` is. */
export const isWrapper = nameList('value part item line data chunk segment paragraph block raw plain');
export const isPlace = nameList('location venue place');
