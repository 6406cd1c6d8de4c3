// What the agent writes may come back as a field, so the words that it copied from free text are remembered.
import { readingsOf } from './decode';
import type { PlacedLeaf } from './leaves';
import type { Recall } from './recall';
import type { Target } from './targets';
import { isShortId, squash, wordsOf } from './words';

const TOKEN = /[^\s"'`,;:|=<>()[\]{}]+/g;
const MAX_TOKEN_LENGTH = 128;
const MAX_NAME_WORDS = 3;

/** The tokens of a call that only free text has held so far. */
export function copiedTokens(recall: Recall, leaves: PlacedLeaf[]): string[] {
  const texts = leaves.flatMap(({ value, isKey }) => (isKey ? [] : readingsOf(value)));
  return [...new Set(texts.flatMap((text) => text.match(TOKEN) ?? []))].flatMap((token) => {
    const words = token.length > MAX_TOKEN_LENGTH ? [] : wordsOf(token);
    const key = words.join('');
    if (isShortId(key) || !(recall.chain('text', words) ?? recall.has('text', key))) return [];
    return recall.has('fields', key) || recall.has('said', key) || recall.chain('said', words) ? [] : key;
  });
}

/** A name such as "Ann Lee" was remembered word by word. */
export function wasEchoed(recall: Recall, key: string, { kind, words = [] }: Target): boolean {
  if (recall.has('echoed', squash(key))) return true;
  const isName = kind === 'name' && words.length > 1 && words.length <= MAX_NAME_WORDS;
  return isName && words.every((word) => recall.has('echoed', word));
}
