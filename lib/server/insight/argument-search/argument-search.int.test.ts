// @both-databases: the answers come from SQL that we wrote.
import { beforeAll, describe, expect, inject, it } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { queryOnce } from '@/test/postgres-cluster';
import { bucketOf, hashOf, offsetsWithAll } from './postings';

const CALLS = {
  wipe: { command: 'cd /srv &&\nrm -rf ./Build_Cache' },
  harmless: { command: 'echo rf; rm notes.txt' },
  file: { path: 'C:\\Users\\sam\\Résumé 2026.docx' },
  mail: { to: ['pat.lee@partner.example'], body: '請求書を送ります' },
  secret: { password: 'hunter2-long-enough' },
};
/** Enough bytes to end two segments. */
const FILLERS = 160;
const padding = Array(8).fill('lorem ipsum '.repeat(330));

async function openWorkspace(fillers) {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  const send = (calls) => agent.ok.post('/evaluate/batch', { calls });
  await send(
    Object.entries(CALLS).map(([call_id, args]) => ({ tool_name: 't', call_id, arguments: args, user_id: call_id })),
  );
  for (let sent = 0; sent < fillers; sent += 20) {
    const filler = (_, at) => ({
      tool_name: 'fill',
      call_id: `f${sent + at}`,
      arguments: { n: `n${sent + at}`, padding },
    });
    await send(Array.from({ length: 20 }, filler));
  }
  const list = (q, more = '') => ws.ok.get(`/firewall/events?q=${encodeURIComponent(q)}${more}`);
  return { ws, list, find: async (q, more) => (await list(q, more)).items.map(({ call_id }) => call_id) };
}

describe.each([
  ['the latest calls', 0],
  ['calls in the index', FILLERS],
])('among %s', (_, fillers) => {
  let opened;
  beforeAll(async () => void (opened = await openWorkspace(fillers)));

  it.each([
    ['rm -rf', ['harmless', 'wipe']],
    ['"rm -rf"', ['wipe']],
    ['“RM -RF” build_cache', ['wipe']],
    ['notes.txt', ['harmless']],
    ['txt.notes', []],
    ['note', []],
    ['users/sam/re\u0301sume\u0301', ['file']],
    ['RÉSUMÉ', ['file']],
    ['pat.lee@partner.example', ['mail']],
    ['partner.example', ['mail']],
    ['pat.lee', []],
    ['請求書', ['mail']],
    ['hunter2', []],
    ["100% _ ' OR 1=1", []],
  ])('%s finds %j', async (q, expected) => expect(await opened.find(q)).toEqual(expected));

  it('combines with other filters, and counts and exports the same calls', async () => {
    const { ws, find } = opened;
    expect(await find('rm', '&user_id=wipe')).toEqual(['wipe']);
    const { buckets } = await ws.ok.get('/firewall/events/histogram?q=rm');
    expect(
      buckets.reduce(
        (sum, { allow, audit, pending_approval, deny }) => sum + allow + audit + pending_approval + deny,
        0,
      ),
    ).toBe(2);
    expect((await ws.ok.get('/firewall/events/export?format=csv&q=rm')).trim().split('\n')).toHaveLength(3);
    expect((await ws.get('/firewall/events?q=--')).body.error.message).toContain('letter or a digit');
  });

  it('finds nothing of an erased user', async () => {
    await opened.ws.ok.post('/firewall/erasures', { user_id: 'wipe' });
    expect([await opened.find('build_cache'), await opened.find('rm')]).toEqual([[], ['harmless']]);
  });
});

it('pages across segments in both directions, and an erasure leaves no hash of a word', async () => {
  const { ws, list, find } = await openWorkspace(FILLERS);
  const newestFirst = Array.from({ length: FILLERS }, (_, at) => `f${FILLERS - 1 - at}`);
  const pages = [await list('ipsum', '&limit=110')];
  pages.push(await list('ipsum', `&limit=110&cursor=${pages[0].next_cursor}`));
  expect(pages.flatMap(({ items }) => items.map(({ call_id }) => call_id))).toEqual(newestFirst);
  const [first] = (await list('n0')).items;
  expect(await find('ipsum', `&limit=1000&after=${first.id}`)).toEqual(newestFirst.toReversed().slice(1));

  // Only PostgreSQL can be looked into from outside.
  const { DATABASE_URL } = inject('sharedServer').env;
  if (!DATABASE_URL) return;
  const isIndexed = async (word) => {
    const sql = 'SELECT postings FROM argument_words WHERE workspace_id = $1 AND bucket = $2';
    const rows = await queryOnce(DATABASE_URL, sql, [ws.id, bucketOf(hashOf(word))]);
    return rows.some(({ postings }) => offsetsWithAll([hashOf(word)], () => postings).length > 0);
  };
  expect(await isIndexed('srv')).toBe(true);
  await ws.ok.post('/firewall/erasures', { user_id: 'wipe' });
  expect([await isIndexed('srv'), await isIndexed('notes')]).toEqual([false, true]);
});
