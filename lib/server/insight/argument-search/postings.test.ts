import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf, offsetsWithAll, Postings, SEGMENT_LENGTH } from './postings';

test('the index gives the offsets that a plain scan does, for rare words and common ones', () => {
  const every = fc.constantFrom(1, 2, 15, 16, 17, 600, SEGMENT_LENGTH - 1, SEGMENT_LENGTH);
  fc.assert(
    fc.property(fc.array(every, { minLength: 1, maxLength: 3 }), (steps) => {
      const offsets = Array.from({ length: SEGMENT_LENGTH }, (_, offset) => offset);
      const postings = new Postings();
      for (const offset of offsets) {
        postings.add(`id${offset}`, offset);
        for (const step of steps) if (offset % step === 0) postings.add(`every${step}`, offset);
      }
      const find = (words) => offsetsWithAll(words.map(hashOf), (bucket) => postings.encode(bucket));
      expect(find(steps.map((step) => `every${step}`))).toEqual(
        offsets.filter((offset) => steps.every((step) => offset % step === 0)),
      );
      expect([find(['id8191']), find(['absent'])]).toEqual([[8191], []]);
    }),
    { numRuns: 15 },
  );
});
