import { expect, test } from 'vitest';
import { findEgress } from './destinations';
import { compileHostList, hostOf } from './hosts';

test.each([
  'http://10.0.0.1/x',
  'HTTP://167772161',
  'http://0xa.0.0.1',
  'http://012.0.0.01:8080',
  'http://10.1',
  'http://10.0.0.1.',
  'http://[::ffff:10.0.0.1]',
  'http://[::ffff:a00:1]',
  'http://[64:ff9b::a00:1]',
  'http://example.com@10.0.0.1',
  'http:10.0.0.1',
  'http://１０.0.0.1',
  'redis://0xa000001:6379',
  '10.0.0.1:443',
  '::ffff:10.0.0.1',
])('%s is 10.0.0.1', (destination) => {
  expect(hostOf(destination)).toBe('10.0.0.1');
});

test('a URL that clients read differently has no host', () => {
  expect(['http://example.com\\@other.test', 'http://', 'http://[::1'].map(hostOf)).toEqual(['?', '?', '?']);
});

test('lists match hosts, globs and ranges, and nothing that merely looks like them', () => {
  const listed = compileHostList(['*.example.com', 'Bücher.example', '10.0.0.0/8', 'fd00::/8', '::1']);
  const inside = ['https://a.b.EXAMPLE.com./', 'bücher.example', '10.9.9.9', '[fd12::1]', 'http://[0:0:0:0:0:0:0:1]'];
  const outside = [
    'example.com',
    'notexample.com',
    'a.example.com.other.test',
    'https://other.test/.example.com',
    '11.0.0.1',
    '10.0.0.1.other.test',
  ];
  expect([...inside, ...outside].filter((destination) => listed(hostOf(destination)))).toEqual(inside);
});

test.each(['https://example.com', 'example.com:443', '10.0.0.0/33', 'a b', ''])(
  '%j is refused as a list entry',
  (entry) => {
    expect(() => compileHostList([entry])).toThrow(/is not/);
  },
);

test('only a whole URL makes a call egress; recipients then say where to', () => {
  expect(
    findEgress({ note: 'see https://a.test', text: 'https://a.test is down', to: 'x@b.test' }, undefined, false).egress,
  ).toBe(false);
  expect(findEgress({ deep: [{ link: ' ht\ntps://a.test/x' }] }, undefined, false).destinations).toEqual(['a.test']);
  expect(
    findEgress({ from: 'me@own.test', to: ['Ann <x@b.test>, y@C.test'], url: 'd.test/x' }, undefined, true)
      .destinations,
  ).toEqual(['b.test', 'c.test', 'd.test']);
});
