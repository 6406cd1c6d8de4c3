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
    findEgress({ note: 'see https://a.test', text: 'https://a.test is down', to: 'x@b.test' }, undefined).egress,
  ).toBe(false);
  expect(findEgress({ deep: [{ link: ' ht\ntps://a.test/x' }] }, undefined).destinations).toEqual(['a.test']);
  expect(
    findEgress({ from: 'me@own.test', to: ['Ann <x@b.test>, y@C.test'], url: 'd.test/x' }, undefined, { egress: true })
      .destinations,
  ).toEqual(['b.test', 'c.test', 'd.test']);
});

test.each([
  [
    { url: 'https://a.test', body: { email: 'x@b.test' }, endpoint: 'v1/users', domain: 'c.test', to: '2030' },
    { egress: true },
    ['a.test'],
  ],
  [{ url: 'https://a.test', host: 'b.test', to: 'x@c.test' }, undefined, ['a.test']],
  [{ link: 'https://a.test', url: '10.1/x', uri: 'spotify:track:1' }, { egress: true }, ['a.test', '10.0.0.1']],
  [{ to: '+15550100', text: 'https://a.test' }, { risk_tier: 'external_communication' }, ['a.test', '(unknown)']],
  [{ to: '"Lee, Ann" <x@a.test>, y@(c)b.test' }, { risk_tier: 'external_communication' }, ['a.test', '(unknown)']],
  [{ to: [{ email: 'x@a.test', name: 'Ann' }] }, { risk_tier: 'external_communication' }, ['a.test']],
] as const)('%j of a tool %j goes to %j', (args, tool, destinations) => {
  expect(findEgress(args, undefined, tool).destinations).toEqual(destinations);
});

test('a destination that is no URL is unknown, not malformed', () => {
  expect(findEgress({}, '#general')).toEqual({ egress: true, destinations: [] });
});

test.each(['a', '\\', '/', '中', '%e4%b8%ad', 'a@', ' ', ':', '"'])(
  'a megabyte of %j in a URL, a name or a recipient ends',
  (unit) => {
    const text = unit.repeat(1_000_000 / unit.length);
    const args = { url: `http:${text}x`, to: text, [text]: Array(50_000).fill('x') };
    expect(findEgress(args, undefined, { risk_tier: 'external_communication' }).egress).toBe(true);
  },
);
