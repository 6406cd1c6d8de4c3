// Every word of every result passes through here, so words stay bytes in one line, and become strings only near numbers.
import type { PrintSet } from '../memory/print-set';
import { roomFor, writeKey } from '../memory/prints';
import { bareNumber, isShortId, joinMoments, nounKey, pairKey, simplify, wordAt } from '../text/words';
import { forgetRepeats, isRepeat } from './repeats';

const NOUN_REACH = 4;
/** In text that seldom repeats itself. */
const CHARS_PER_KEY = 8;
const SPACE = 0x20;
/** Less text repeats too little to look for that. */
const SHORT_LENGTH = 16_384;
/** Where the latest words begin and end, in a ring. */
const KEPT = 8;
const [starts, ends] = [new Int32Array(KEPT), new Int32Array(KEPT)];

/** A word of one character takes a space after it. */
const lineFor = (length: number): DataView => new DataView(new ArrayBuffer(roomFor(length) + length));
const SHORT_LINE = lineFor(SHORT_LENGTH);

const isDigit = (code: number): boolean => (code - 0x30) >>> 0 < 10;
const isAsciiWordPart = (code: number): boolean => (code - 0x61) >>> 0 < 26 || isDigit(code);

function wordNumber(plain: string, number: number): string {
  return number < 0 ? '' : plain.slice(starts[number % KEPT], ends[number % KEPT]);
}

function addNumber(keys: PrintSet, plain: string, count: number): void {
  const word = wordNumber(plain, count);
  const number = bareNumber(word);
  if (number) keys.add(number);
  if (!isShortId(word)) return;
  for (let before = Math.max(0, count - NOUN_REACH); before < count; before++) {
    const noun = wordNumber(plain, before);
    if (noun.length < 2 || isShortId(noun)) continue;
    keys.add(nounKey(noun, word));
    if (number) keys.add(nounKey(noun, number));
  }
}

/** Adds each word and each pair of neighbours, from which a value of any length can be recognised later. */
export function addWording(keys: PrintSet, texts: string[], limit: number): void {
  const plains = texts.map((text) => joinMoments(simplify(text)));
  const length = plains.reduce((sum, plain) => sum + plain.length, 0);
  const isLong = length > SHORT_LENGTH;
  // The words with a space after each, so that a pair is a stretch of it too.
  const line = isLong ? lineFor(length) : SHORT_LINE;
  if (isLong) forgetRepeats();
  keys.reserve(Math.min(limit, length / CHARS_PER_KEY));
  plains.reduce((lineEnd, plain) => addWords(keys, plain, limit, line, lineEnd), 0);
}

/** Returns where the line ends now. */
function addWords(keys: PrintSet, plain: string, limit: number, line: DataView, lineEnd: number): number {
  const { length } = plain;
  const isLong = line !== SHORT_LINE;
  let previousStart = lineEnd;
  let spellsAddress = false;
  for (let at = 0, count = 0; at < length && !keys.exceeds(limit);) {
    const start = at;
    const lineStart = lineEnd;
    let code = plain.charCodeAt(at);
    if (code < 0x80)
      for (; isAsciiWordPart(code); code = ++at < length ? plain.charCodeAt(at) : SPACE) line.setUint8(lineEnd++, code);
    else {
      const word = wordAt(plain, at) ?? '';
      lineEnd = writeKey(word, line, lineEnd);
      at += word.length;
    }
    if (at === start) {
      at += code >= 0x80 && (plain.codePointAt(at) as number) > 0xffff ? 2 : 1;
      continue;
    }
    starts[count % KEPT] = start;
    ends[count % KEPT] = at;
    // The words of a pair that came before came with it.
    if (!(isLong && isRepeat(line, previousStart, lineEnd))) {
      keys.addWritten(line, previousStart, lineEnd);
      if (count > 0 && !(isLong && isRepeat(line, lineStart, lineEnd))) keys.addWritten(line, lineStart, lineEnd);
    }
    if (isDigit(line.getUint8(lineEnd - 1))) addNumber(keys, plain, count);
    // "name at host dot com" spells an address.
    if (spellsAddress) keys.add(pairKey(wordNumber(plain, count - 2), wordNumber(plain, count)));
    spellsAddress =
      at - start === 2 ? plain.startsWith('at', start) : at - start === 3 && plain.startsWith('dot', start);
    line.setUint8(lineEnd++, SPACE);
    previousStart = lineStart;
    count++;
    if (code === SPACE) at++;
  }
  return lineEnd;
}
