import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyTable, find, insert } from './table';

test('a print is found however unevenly the others lie, and no other is', () => {
  const print = fc.oneof(fc.nat(50), fc.nat(1e6), fc.integer({ min: 2 ** 42 - 1000, max: 2 ** 42 - 1 }));
  fc.assert(
    fc.property(
      fc.uniqueArray(print, { minLength: 1, maxLength: 300, size: 'max' }),
      fc.array(print),
      (kept, others) => {
        const table = emptyTable();
        insert(table, Float64Array.from(kept).sort(), 7);
        const sought = [...kept, ...others];
        expect(sought.map((one) => find(table, one))).toEqual(
          sought.map((one) => (kept.includes(one) ? 7 : undefined)),
        );
      },
    ),
  );
});
