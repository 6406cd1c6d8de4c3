import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readInPieces } from './in-pieces';
import { type Body, readWhole } from './whole';

function outcome(read: () => Body) {
  try {
    const { value, size, write } = read();
    const edited = { ...value, added: [value, undefined], removed: undefined };
    return { size, written: [value, edited].map((request) => Buffer.from(write(request)).toString()) };
  } catch (error) {
    return (error as Error).message;
  }
}

function expectSame(text: string | Buffer) {
  const bytes = Buffer.from(text);
  const expected = outcome(() => readWhole(bytes));
  // The second reading finds the pieces of the first.
  for (let reading = 0; reading < 2; reading++) expect(outcome(() => readInPieces(bytes, 'a'))).toEqual(expected);
}

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

test('a request reads the same in pieces as whole, whatever was read before it', () => {
  const small = fc.constantFrom<unknown>(1, 12, '', 'é"\\', {}, [], { a: '}' }, null);
  const item = fc.oneof(small, fc.jsonValue({ stringUnit: 'binary' }));
  const request = fc.dictionary(fc.constantFrom('a', 'b', '0', '"'), fc.oneof(item, fc.array(item)));
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'{}[],:"\\ 1', '\u00a0')));
  const property = fc.property(request, fc.nat(1), damage, (value, indent, change) => {
    const bytes = Buffer.from(JSON.stringify(value, null, indent));
    const [place, cut, put] = change ?? [0, 0, ''];
    const at = place % (bytes.length + 1);
    expectSame(Buffer.concat([bytes.subarray(0, at), Buffer.from(put), bytes.subarray(at + cut)]));
  });
  fc.assert(property, { numRuns: 1000 });
});

test.each([
  ['a repeated field', '{"model":"a","m":[{"role":"user","role":"tool"}],"model":"b"}'],
  ['a long integer', '{"seed":12345678901234567890,"m":[{"id":12345678901234567891}, 12345678901234567892]}'],
  ['a prototype', '{"__proto__":{"model":"a"}}'],
  ['an attachment', JSON.stringify({ m: [{ data: 'QUJD'.repeat(600) }] })],
  ['too many pieces', JSON.stringify({ m: Array.from({ length: 11_000 }, (_, at) => at) })],
  ...[126, 127, 128, 129].map((depth) => [
    `a depth of ${depth}`,
    `{"a":${nested(depth)},"b":{"c":${nested(depth - 1)}}}`,
  ]),
])('so does one with %s', (_, text) => expectSame(text));

test('the next turn shares the messages of the last, and another owner does not', () => {
  const first = (owner, ...more) =>
    (
      readInPieces(Buffer.from(JSON.stringify({ messages: [{ content: 'Hi.' }, ...more] })), owner).value
        .messages as object[]
    )[0];
  expect(first('a', { content: 'Go on.' })).toBe(first('a'));
  expect(first('b')).not.toBe(first('a'));
  expect(Object.isFrozen(first('a'))).toBe(true);
});
