const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{M}]/gu;
const ASCII = /^[^\u0080-\uffff]*$/;
/** Scripts written without spaces count one character as a word. */
const WORD =
  /[a-z0-9]+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![a-z0-9\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]){1,256}/gu;
const MOMENT =
  /\b\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?)?\b|\b\d\d?\/\d\d?\/\d{2,4}\b|(?<![\w:])\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?![\w:])/g;
/** "name at host dot com" spells an address. */
const SPELLED_PUNCTUATION = new Set(['at', 'dot']);
const SHORT_ID = /^\d{1,4}$/;
const NOUN_REACH = 4;

/** Removes what a reader does not tell apart: letter case, accents, width, invisible characters. */
export function fold(text: string): string {
  return (ASCII.test(text) ? text : text.normalize('NFKD').replace(INVISIBLE, '')).toLowerCase();
}

export function wordsOf(text: string): string[] {
  return fold(text).match(WORD) ?? [];
}

/** A value without its spacing and punctuation. */
export function squash(text: string): string {
  return wordsOf(text).join('');
}

export function isMoment(value: string): boolean {
  return fold(value).replace(MOMENT, '').trim() === '';
}

export function isShortId(key: string): boolean {
  return SHORT_ID.test(key);
}

export function pairKey(first: string, second: string): string {
  return `${first} ${second}`;
}

/** "13" means little alone; "file 13" is not "event 13". Four letters of the noun cover plurals and compounds. */
export function nounKey(noun: string, id: string): string {
  return `${noun.slice(0, 4)}#${id}`;
}

/** Adds each word and each pair of neighbours, from which a value of any length can be recognised later. */
export function addWording(keys: Set<string>, text: string, limit: number): void {
  // The parts of a date or a time are not ids.
  const words = wordsOf(fold(text).replace(MOMENT, (moment) => ` ${squash(moment)} `));
  for (const [at, word] of words.entries()) {
    if (keys.size > limit) return;
    keys.add(word);
    const previous = words[at - 1];
    if (previous === undefined) continue;
    keys.add(pairKey(previous, word));
    if (SPELLED_PUNCTUATION.has(previous)) keys.add(pairKey(words[at - 2] ?? '', word));
    if (!isShortId(word)) continue;
    for (const noun of words.slice(Math.max(0, at - NOUN_REACH), at)) {
      if (noun.length > 1 && !isShortId(noun)) keys.add(nounKey(noun, word));
    }
  }
}
