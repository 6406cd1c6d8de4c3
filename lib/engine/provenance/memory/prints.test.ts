import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { packPrints, unpackPrints } from './packing';
import { printsOf } from './print-set';
import { printOf, secretOf } from './prints';
import { sipHash42 } from './siphash';
import { emptyTable, find, insert, union, unseen } from './table';

const keyedBy = (key: string) => (text: string) => hash('sha256', key + text, 'base64url');
const fingerprint = keyedBy('a');
const keys = (from: number, count: number) => Array.from({ length: count }, (_, at) => `key ${from + at}`);
const counting = (length: number) => new DataView(Uint8Array.from({ length }, (_, at) => at).buffer);

/** What `openssl mac SIPHASH` gives for the bytes 0, 1, 2… of each length, under the key 0 to 15. */
const VECTORS = {
  0: '310e0edd47db6f72',
  1: 'fd67dc93c539f874',
  2: '5a4fa9d909806c0d',
  3: '2d7efbd796666785',
  4: 'b7877127e09427cf',
  5: '8da699cd64557618',
  6: 'cee3fe586e46c9cb',
  7: '37d1018bf50002ab',
  8: '6224939a79f5f593',
  9: 'b0e4a90bdf82009e',
  10: 'f3b9dd94c5bb5d7a',
  11: 'a7ad6b22462fb3f4',
  12: 'fbe50e86bc8f1e75',
  13: '903d84c02756ea14',
  14: 'eef27a8e90ca23f7',
  15: 'e545be4961ca29a1',
  16: 'db9bc2577fcc2a3f',
  17: '9447be2cf5e99a69',
  63: '724506eb4c328a95',
  255: '1ab24dc7fe69c1a9',
  256: 'd7bfa7d226059d99',
  300: '397811b60d710b4b',
};

test.each(Object.entries(VECTORS))('SipHash of %s bytes agrees with OpenSSL', (length, expected) => {
  const top = Number(Buffer.from(expected, 'hex').readBigUInt64LE() >> 22n);
  expect(sipHash42(counting(16), counting(Number(length) + 8), 0, Number(length))).toBe(top);
});

test('a print depends on the key, and on every character', () => {
  const texts = ['', '\0', 'a', 'a\0', 'é', 'ǩ', '\ud800', '\ud801', 'x'.repeat(9000), 'x'.repeat(9001)];
  const prints = ['a', 'b'].flatMap((key) => texts.map((text) => printOf(text, secretOf(keyedBy(key)))));
  expect(new Set(prints).size).toBe(2 * texts.length);
});

test.each([0, 1, 2, 3, 33, 1000, 70_000])('%i prints are sorted, distinct, and survive packing', (count) => {
  const prints = printsOf([...keys(0, count), ...keys(0, count)], fingerprint);
  const expected = Float64Array.from(keys(0, count), (key) => printOf(key, secretOf(fingerprint))).sort();
  expect(prints.join()).toBe(expected.join());
  const packed = packPrints(prints);
  const { prints: unpacked, end } = unpackPrints(Buffer.concat([Buffer.of(255), packed, Buffer.of(255)]), 1);
  expect([unpacked.join(), end]).toEqual([prints.join(), packed.length + 1]);
  expect(() => unpackPrints(packed.subarray(0, -1))).toThrow(RangeError);
});

test('the smallest and the largest print survive packing among crowded ones', () => {
  const prints = Float64Array.from([...Array(5000).keys(), 2 ** 42 - 1]);
  expect(unpackPrints(packPrints(prints)).prints).toEqual(prints);
});

test('a table agrees with a map, whatever the sizes of what it is given', () => {
  const [table, model] = [emptyTable(), new Map<number, number>()];
  for (let position = 0; position < 150; position++) {
    const count = position % 50 === 20 ? 40_000 : 1 + ((position * 7919) % 5 ** (1 + (position % 5)));
    const prints = printsOf(keys((position * 104_729) % 150_000, count), fingerprint);
    const fresh = unseen(table, prints);
    expect(fresh.join()).toBe(prints.filter((print) => !model.has(print)).join());
    if (fresh.length > 0) insert(table, fresh, position);
    for (const print of fresh) model.set(print, position);
  }
  expect(table.size).toBe(model.size);
  expect(table.segments.length).toBeLessThan(10);
  expect([...model].filter(([print, position]) => find(table, print) !== position)).toEqual([]);
  expect(printsOf(keys(-1000, 1000), fingerprint).filter((print) => find(table, print) !== undefined)).toHaveLength(0);
});

test.each([
  [0, 5],
  [5, 0],
  [20, 30],
])('the union of %i and %i prints has each once', (first, second) => {
  const [a, b] = [keys(0, first), keys(10, second)];
  expect(union(printsOf(a, fingerprint), printsOf(b, fingerprint))).toEqual(printsOf([...a, ...b], fingerprint));
});
