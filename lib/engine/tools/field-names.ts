// What the name of an argument, or of a result's field, says by itself. These are the words of schemas in general.
import { memo } from '../values/memo';

const KINDS = {
  id: 'id uuid number no num ref reference key sku iid pk',
  path: 'path file filename filepath dir directory folder attachment',
  command: 'command cmd script shell',
  prose: `body content text message msg description comment note summary snippet review reason thought memo
    html markdown prompt instruction answer explanation feedback bio detail excerpt preview transcript
    stdout stderr output error patch diff string str source replacement old new pattern regex query sql expression todo plan`,
  label: 'title subject heading headline caption topic',
  setting: `amount price cost total count quantity qty size width height length limit offset page line timeout duration
    second minute hour ms day date time year month timezone status state type kind mode format encoding language lang
    locale currency unit priority level color sort direction method action operation permission visibility category cwd
    label tag severity resolution class tier due deadline base style theme`,
};

export type FieldKind = keyof typeof KINDS | 'other';

/** Looks a word up in a table of word lists. */
export function byWord<Key extends string>(lists: Record<Key, string>): ReadonlyMap<string, Key> {
  const entries = Object.entries<string>(lists);
  return new Map(entries.flatMap(([key, words]) => words.split(/\s+/).map((word) => [word, key as Key] as const)));
}

const KIND_OF_WORD = byWord(KINDS);
const LONGEST_NAME = 128;

interface Name {
  words: readonly string[];
  head: string;
  kind: FieldKind;
}

const readShortName = memo(2000, (name): Name => {
  const spaced = name.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  const words = (spaced.match(/[a-z]+/g) ?? []).map((word) =>
    KIND_OF_WORD.has(word) ? word : word.replace(/(?<=[^s])s$/, ''),
  );
  const head = words.at(-1) ?? '';
  return {
    words,
    head,
    kind: words.slice(-2).join(' ') === 'file name' ? 'path' : (KIND_OF_WORD.get(head) ?? 'other'),
  };
});

/** Only the start of a long name is read. */
export const shortened = (name: string): string => (name.length > LONGEST_NAME ? name.slice(0, LONGEST_NAME) : name);

/** `newFileIds` gives new, file, id. */
export function nameWords(name: string): readonly string[] {
  return readShortName(shortened(name)).words;
}

/** The last word is the head of a name: `message_id` is an id, `id_message` a message. */
export function headOf(name: string): string {
  return readShortName(shortened(name)).head;
}

export function kindOfField(name: string): FieldKind {
  return readShortName(shortened(name)).kind;
}

/** What an id is of: `file` for `file_id`. */
export function nounsOf(name: string): string[] {
  return nameWords(name).filter((word) => word.length > 1 && KIND_OF_WORD.get(word) !== 'id');
}
