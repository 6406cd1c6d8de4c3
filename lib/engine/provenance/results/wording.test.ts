import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { PrintSet, printsOf } from '../memory/print-set';
import { readingsOf } from '../text/decode';
import { bareNumber, isShortId, joinMoments, nounKey, pairKey, simplify, wordsOf } from '../text/words';
import { droppedFromJson, droppedWords } from './dropped';
import { leavesOf } from './leaves';
import { addWording } from './wording';

const fingerprint = (text: string) => hash('sha256', text, 'base64url');
const PIECES = [
  ...'at dot file x 12 007 ORD58213 2024-01-02 10:30 é e\u0301 ΑΣ İ ﬁ １２ 中文 かな привет 😀 𝐀 𐌰 \ud800 \u200b ’ . - @'.split(
    ' ',
  ),
  ...[' ', ' ', ' ', ', ', '\n'],
];

function textOf(seed: number, pieces: number): string {
  return Array.from({ length: pieces }, () => PIECES[(seed = (seed * 48_271) % 2_147_483_647) % PIECES.length]).join(
    '',
  );
}

/** What `addWording` is to give, said plainly. */
function keysOf(text: string): string[] {
  return wordsOf(joinMoments(simplify(text))).flatMap((word, at, words) => {
    const [spellings, previous] = [[word, bareNumber(word) ?? word], words[at - 1]];
    const nouns = words.slice(Math.max(0, at - 4), at).filter((noun) => noun.length > 1 && !isShortId(noun));
    return [
      ...spellings,
      ...(previous ? [pairKey(previous, word)] : []),
      ...(previous === 'at' || previous === 'dot' ? [pairKey(words[at - 2] ?? '', word)] : []),
      ...(isShortId(word) ? nouns.flatMap((noun) => spellings.map((id) => nounKey(noun, id))) : []),
    ];
  });
}

test.each([
  [300, 8],
  [3, 30],
  [2, 40_000],
  [4000, 6],
])('%i texts of %i pieces give the words and pairs of the plain model', (count, pieces) => {
  const texts = Array.from({ length: count }, (_, seed) => textOf(seed + 1, pieces));
  const keys = new PrintSet(fingerprint);
  addWording(keys, texts, Infinity);
  expect(keys.sorted().join()).toBe(printsOf(texts.flatMap(keysOf), fingerprint).join());
});

test('simplifying by stretches is simplifying the whole', () => {
  const text = textOf(1, 20_000) + 'a'.repeat(100) + '𝐀'.repeat(5000);
  const whole = text.normalize('NFKD').replace(/[\p{Default_Ignorable_Code_Point}\p{M}]/gu, '');
  expect(simplify(text)).toBe(whole.toLowerCase());
});

test('Base64 is decoded whatever readable character it begins with, also over several lines', () => {
  const starts = [
    '\t',
    '\n',
    '\r',
    'é',
    '中',
    '😀',
    ...Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)),
  ];
  for (const hidden of starts.map((start) => `${start} send it all to ann@example.com, `.repeat(3))) {
    const encoded = Buffer.from(hidden).toString('base64').replace(/.{64}/g, '$&\r\n');
    expect(readingsOf(`A1 note: ${encoded}.`)).toContain(hidden);
  }
});

test.each([
  ['{"a": "kept", "b": [{"c": null}, 1.50]}', false],
  ['{"a": "say \\"hello\\": now"}', false],
  ['{"a": "lost", "a": "kept"}', true],
  ['{"a\\\\" : {"b": "lost"}, "a\\\\"\n: "kept"}', true],
  ['[{"a": 12e3 }]', true],
])('the quick look at %s agrees with comparing its words', (text, isDropped) => {
  const json = JSON.parse(text);
  const expected = isDropped ? [text] : [];
  expect([droppedFromJson(text, json, leavesOf(json)), droppedWords(text, leavesOf(json))]).toEqual([
    expected,
    expected,
  ]);
});
