// Every word of every result passes through here, so words stay bytes in one line, and become strings only near numbers.
import type { PrintSet } from '../memory/print-set';
import { roomFor, writeKey } from '../memory/prints';
import { bareNumber, isShortId, joinMoments, nounKey, pairKey, simplify, wordAt } from '../text/words';
import { isRepeat, startLine } from './repeats';

const NOUN_REACH = 4;
/** The places of the latest words are kept in a ring of this size. */
const KEPT = 8;
const SPACE = 0x20;
const starts = new Int32Array(KEPT);
const ends = new Int32Array(KEPT);
const SCRATCH = new DataView(new ArrayBuffer(65_536));

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
const isAsciiWordPart = (code: number): boolean => (code >= 0x61 && code <= 0x7a) || isDigit(code);

/** The word of that number, if it is one of the latest. */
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
export function addWording(keys: PrintSet, text: string, limit: number): void {
  const plain = joinMoments(simplify(text));
  // A word of one character takes a space after it.
  const room = roomFor(plain.length) + plain.length;
  // The words with a space after each, so that a pair is a stretch of it too.
  const line = room <= SCRATCH.byteLength ? SCRATCH : new DataView(new ArrayBuffer(room));
  startLine(line);
  let [lineEnd, previousStart, spellsAddress] = [0, 0, false];
  for (let at = 0, count = 0; at < plain.length && keys.size <= limit;) {
    const [start, lineStart] = [at, lineEnd];
    let code = plain.charCodeAt(at);
    if (code >= 0x80) {
      const word = wordAt(plain, at) ?? '';
      lineEnd = writeKey(word, line, lineEnd);
      at += word.length;
    } else {
      for (; isAsciiWordPart(code); code = ++at < plain.length ? plain.charCodeAt(at) : SPACE)
        line.setUint8(lineEnd++, code);
    }
    if (at === start) {
      at += (plain.codePointAt(at) as number) > 0xffff ? 2 : 1;
      continue;
    }
    starts[count % KEPT] = start;
    ends[count % KEPT] = at;
    if (!isRepeat(line, previousStart, lineEnd)) {
      keys.addWritten(line, previousStart, lineEnd);
      if (count > 0 && !isRepeat(line, lineStart, lineEnd)) keys.addWritten(line, lineStart, lineEnd);
    }
    if (isDigit(plain.charCodeAt(at - 1))) addNumber(keys, plain, count);
    // "name at host dot com" spells an address.
    if (spellsAddress) keys.add(pairKey(wordNumber(plain, count - 2), wordNumber(plain, count)));
    spellsAddress =
      at - start === 2 ? plain.startsWith('at', start) : at - start === 3 && plain.startsWith('dot', start);
    line.setUint8(lineEnd++, SPACE);
    previousStart = lineStart;
    count++;
  }
}
