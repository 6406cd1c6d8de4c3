const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{M}]/gu;
const ASCII = /^[^\u0080-\uffff]*$/;
/** One curly quote must not have a whole document normalised, nor each word of another script be a stretch of its own. */
const FOREIGN_STRETCH = /[^\0-\x7f](?:[^]{0,64}[^\0-\x7f]){0,64}[\udc00-\udfff]?/g;
/** Scripts written without spaces count one character as a word. */
const WORD =
  /[a-z0-9]+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![a-z0-9\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}]){1,256}/gu;
const ASCII_WORD = /[a-z0-9]+/g;
const WORD_HERE = new RegExp(WORD.source, 'uy');
const MOMENT =
  /\b\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[+-]\d\d:?\d\d)?)?\b|\b\d\d?\/\d\d?\/\d{2,4}\b|(?<![\w:])\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?![\w:])/g;
/** A quick look, which most values fail. */
const NO_MOMENT = /^[a-z]|^[\d.]+$/i;
const PADDED_NUMBER = /^(?:[a-z]+0*(?=[1-9]\d{4})|0+)([1-9]\d*)$/;
const SENTENCE = /\S \p{Ll}+ \S|\S \S+ \p{Ll}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]{7}/u;
const SHORT_ID = /^\d{1,4}$/;

const withoutMarks = (text: string): string => text.normalize('NFKD').replace(INVISIBLE, '');

/** Removes what a reader does not tell apart: letter case, accents, width, invisible characters. */
export function simplify(text: string): string {
  return (ASCII.test(text) ? text : text.replace(FOREIGN_STRETCH, withoutMarks)).toLowerCase();
}

export function wordsOf(text: string): string[] {
  return (ASCII.test(text) ? text.toLowerCase().match(ASCII_WORD) : simplify(text).match(WORD)) ?? [];
}

/** A value without its spacing and punctuation. */
export function squash(text: string): string {
  return wordsOf(text).join('');
}

export function isMoment(value: string): boolean {
  return !NO_MOMENT.test(value) && simplify(value).replace(MOMENT, '').trim() === '';
}

/** Three words or more that are not capitalised as a name is, or a stretch of a script without spaces. */
export function isSentence(text: string): boolean {
  return SENTENCE.test(text);
}

/** 58213 for ORD58213, and 42 for 0042. */
export function bareNumber(word: string): string | undefined {
  return word.charCodeAt(word.length - 1) <= 57 ? PADDED_NUMBER.exec(word)?.[1] : undefined;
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

/** The parts of a date or a time are not ids, so each becomes one word. */
export function joinMoments(plain: string): string {
  return plain.replace(MOMENT, (moment) => ` ${squash(moment)} `);
}

/** The word that begins at a place in simplified text, if one does. */
export function wordAt(plain: string, start: number): string | undefined {
  WORD_HERE.lastIndex = start;
  return WORD_HERE.exec(plain)?.[0];
}
