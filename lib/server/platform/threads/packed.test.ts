import { expect, test } from 'vitest';
import { isPacked, LARGE, packIfLarge, unpack } from './packed';

test.each([
  ['text', 'a'.repeat(LARGE)],
  ['text for shared memory', 'ü€'.repeat(1_000_000)],
  ['many values', { rows: Array.from({ length: LARGE }, () => null), id: 2n ** 63n }],
  ['a long name', { ['a'.repeat(LARGE)]: 1 }],
])('%s is packed, and comes back whole after being posted', (_, value) => {
  const packed = packIfLarge(value);
  expect(isPacked(packed)).toBe(true);
  expect(unpack(structuredClone(packed))).toEqual(value);
});

test('a small value is left as it is', () => {
  const value = { to: ['kim@example.com'] };
  expect(packIfLarge(value)).toBe(value);
});
