import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasPhrases, wordsOfJson } from './words';

test('a phrase is found exactly where the words of the index stand in a row', () => {
  const piece = fc.constantFrom(
    'a',
    'B',
    'ab',
    '1',
    ' ',
    '-',
    '\n',
    '"',
    'é',
    'e\u0301',
    'я',
    '請',
    'ก',
    '𠀀',
    '𐐀',
    '😀',
  );
  const json = (maxLength: number) => fc.string({ unit: piece, maxLength }).map((text) => JSON.stringify(text));
  fc.assert(
    fc.property(json(40), json(4), (logged, sought) => {
      const phrase = wordsOfJson(sought);
      fc.pre(phrase.length > 0);
      const isInRow = ` ${wordsOfJson(logged).join(' ')} `.includes(` ${phrase.join(' ')} `);
      expect(hasPhrases(logged, [phrase])).toBe(isInRow);
      expect(hasPhrases(logged, Array<string[]>(10).fill(phrase))).toBe(isInRow);
    }),
    { numRuns: 5000 },
  );
});
