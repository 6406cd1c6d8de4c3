// @both-databases: a long read shares the one connection of the embedded database.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { chainHash } from '@/lib/server/decision/ledger/chain-hash';
import { newWorkspace, runCli } from '@/test/harness';

async function setUp() {
  const ws = await newWorkspace();
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  const ids: string[] = [];
  for (const n of [0, 1, 2, 3, 4, 5])
    ids.push((await agent.evaluate('crm.read', { n, note: 'é\u2028' }, { run_id: `run/${n % 2}` })).decision_id);
  await ws.ok.post('/firewall/audit/checkpoint');
  return { ws, agent, ids };
}

function scratchFile(content: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-evidence-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, 'file'), content);
  return path.join(folder, 'file');
}

async function verify(lines: string[], ...options: string[]) {
  const { code, stdout } = await runCli(['audit', 'verify', '--json', scratchFile(lines.join('\n')), ...options]);
  return { code, ...JSON.parse(stdout) };
}

test('an exported log verifies offline, and every kind of tampering is named', async () => {
  const { ws, ids } = await setUp();
  const lines: string[] = (await ws.ok.get('/firewall/audit/export')).trim().split('\n');
  const at = lines.findIndex((line) => line.includes(ids[2]!));
  const [before, target, next, after] = [lines.slice(0, at), lines[at]!, lines[at + 1]!, lines.slice(at + 2)];
  const edited = target.replace('"allow"', '"deny"');
  const named = (fault: string, id = ids[2]!) => ({
    code: 1,
    ok: false,
    fault,
    first_bad_event_id: expect.stringContaining(id.slice(4)),
  });

  const jwks = scratchFile(JSON.stringify(await ws.ok.get('/.well-known/jwks.json')));
  expect(await verify(lines, '--jwks', jwks)).toMatchObject({ code: 0, ok: true, keys_trusted: true });
  expect(await verify([`\ufeff${lines.join('\r\n')}\r\n\r\n`])).toMatchObject({ ok: true });
  expect(await verify(lines, '--jwks', scratchFile('{"keys":[]}'))).toMatchObject({ code: 1, fault: 'bad_signature' });
  expect(await verify([...before, edited, next, ...after])).toMatchObject(named('edited'));
  expect(await verify([...before, next, ...after])).toMatchObject(named('removed'));
  expect(await verify([...before, next, target, ...after])).toMatchObject(named('reordered'));
  expect(await verify(before)).toMatchObject(named('cut'));
  expect(await verify([...before, lines.findLast((line) => line.startsWith('{"checkpoint"'))!])).toMatchObject(
    named('cut'),
  );
  expect(await verify([...before, lines.at(-1)!])).toMatchObject({ ok: false });

  let previous = '';
  const rehashed = [...before, edited, next, ...after].map((text) => {
    const line = JSON.parse(text);
    return line.entry
      ? JSON.stringify({ ...line, hash: (previous = chainHash(previous, JSON.stringify(line.entry))) })
      : text;
  });
  expect(await verify(rehashed)).toMatchObject({ ok: false, fault: 'rewritten' });
});

test("a run's bundle holds its calls and arguments, and is sealed", async () => {
  const { ws, ids } = await setUp();
  const lines: string[] = (await (await ws.as('developer')).ok.get('/firewall/runs/run%2F1/evidence'))
    .trim()
    .split('\n');
  expect(lines.slice(1, -1).map((line) => JSON.parse(line))).toMatchObject(
    [1, 3, 5].map((n) => ({ id: ids[n], arguments: { n }, event: { verdict: 'allow' } })),
  );
  expect(await verify(lines)).toMatchObject({ ok: true, events: 3 });
  expect(await verify(lines.toSpliced(2, 1))).toMatchObject({ fault: 'removed' });
  expect(await verify(lines.map((line) => line.replace('"arguments":{"n":3', '"arguments":{"n":4')))).toMatchObject({
    ok: false,
  });
});

test('events export as JSON Lines and as CSV whose cells are never formulas', async () => {
  const { ws, agent, ids } = await setUp();
  await agent.evaluate('=HYPERLINK("x")', {}, { run_id: '+1;=2', user_id: '@me' });
  const jsonl: string = await ws.ok.get('/firewall/events/export?run_id=run%2F0');
  expect(
    jsonl
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([ids[0], ids[2], ids[4]]);
  const rows = parse(await ws.ok.get('/firewall/events/export?format=csv&type=decision'), { columns: true, bom: true });
  expect(rows).toHaveLength(7);
  expect(rows.at(-1)).toMatchObject({
    tool_name: `'=HYPERLINK("x")`,
    run_id: "'+1;=2",
    user_id: "'@me",
    verdict: 'allow',
  });
  expect((await ws.ok.get('/firewall/events?type=note')).items).toHaveLength(2);
});

test('a SIEM that keeps its cursor gets every entry once, and can check the chain', async () => {
  const { ws, agent } = await setUp();
  let [cursor, previous, count] = ['0', '', 0];
  const follow = async () => {
    for (let more = true; more;) {
      const page = await ws.ok.get(`/firewall/feed?limit=4&cursor=${cursor}`);
      for (const { entry, hash } of page.items)
        expect([entry.seq, hash]).toEqual([++count, (previous = chainHash(previous, JSON.stringify(entry)))]);
      [cursor, more] = [page.next_cursor, page.has_more];
    }
    return count;
  };
  const seen = await follow();
  await agent.evaluate('later');
  expect(await follow()).toBeGreaterThan(seen);
});

test('logging modes keep what they say, and reading a full payload is logged', async () => {
  const { ws, agent } = await setUp();
  const args = { to: 'ann@example.com', count: 2 };
  const logged: Record<string, any> = {};
  for (const logging_mode of ['none', 'hashed', 'redacted', 'full']) {
    await ws.ok.post('/firewall/tools', { tool_id: logging_mode, logging_mode, retention_policy: '7d' });
    logged[logging_mode] = await ws.ok.get(
      `/firewall/events/${(await agent.evaluate(logging_mode, args)).decision_id}`,
    );
  }
  const [redacted, hashed] = [{ to: '[REDACTED]@example.com', count: 2 }, expect.stringMatching(/^hash:/)];
  expect(Object.values(logged).map((event) => event.arguments)).toEqual([
    undefined,
    { to: hashed, count: hashed },
    redacted,
    redacted,
  ]);
  expect((await ws.post(`/firewall/events/${logged.redacted.id}/reveal`)).status).toBe(404);
  expect(await ws.ok.post(`/firewall/events/${logged.full.id}/reveal`)).toEqual({ arguments: args });
  expect((await ws.ok.get('/firewall/events?type=note')).items).toMatchObject([
    { summary: expect.stringContaining(logged.full.id) },
  ]);

  await ws.ok.post('/firewall/tools', { tool_id: 'sampled', logging_mode: 'sampled' });
  for (let batch = 0; batch < 3; batch++)
    await agent.ok.post('/evaluate/batch', { calls: Array(100).fill({ tool_name: 'sampled', arguments: args }) });
  const kept = (await ws.ok.get('/firewall/events?tool_name=sampled&limit=1000')).items.filter(
    (event: any) => event.arguments_preview,
  );
  expect(kept.length).toBeGreaterThan(0);
  expect(kept.length).toBeLessThan(100);
});

test("erasing one user's payloads leaves the others and the chain", async () => {
  const { ws, agent } = await setUp();
  const [ann, bo] = await Promise.all(
    ['ann', 'bo'].map((user_id) => agent.evaluate('a', { n: 1 }, { user_id, run_id: user_id })),
  );
  await agent.ok.post('/messages', { run_id: 'ann', role: 'user', content: 'Hello there' });
  await agent.ok.post('/results', {
    decision_id: ann.decision_id,
    error: 'No house on Elm Street',
    rollback_ref: 'https://a.test/?token=abcdef123456',
  });
  expect((await ws.ok.get(`/firewall/events/${ann.decision_id}`)).result.error).toContain('Elm');
  await ws.ok.post('/firewall/erasures', { user_id: 'ann' });
  const left = [await ws.ok.get('/firewall/feed?limit=1000'), await ws.ok.get('/firewall/runs/ann')];
  expect(JSON.stringify(left)).not.toMatch(/Elm Street|abcdef123456/);
  expect((await ws.ok.get(`/firewall/events/${ann.decision_id}`)).arguments).toBeUndefined();
  expect((await ws.ok.get(`/firewall/events/${bo.decision_id}`)).arguments).toEqual({ n: 1 });
  expect(await ws.ok.post('/firewall/audit/verify')).toMatchObject({ ok: true, first_bad_event_id: null });
});

test("an erasure reaches the calls of the user's run that name nobody, and no other tenant's", async () => {
  const { ws, agent } = await setUp();
  const other = await ws.newAgent({ tenant_id: 'other' });
  await agent.evaluate('a', { n: 1 }, { user_id: 'ann', run_id: 'run' });
  const calls = [
    await agent.evaluate('a', { n: 2 }, { run_id: 'run' }),
    await agent.evaluate('a', { n: 3 }, { run_id: 'run', user_id: 'bo' }),
    await other.evaluate('a', { n: 4 }, { run_id: 'run' }),
  ];
  await ws.ok.post('/firewall/erasures', { user_id: 'ann' });
  const left = await Promise.all(calls.map(({ decision_id }) => ws.ok.get(`/firewall/events/${decision_id}`)));
  expect(left.map((event) => event.arguments)).toEqual([undefined, { n: 3 }, { n: 4 }]);
});

test('an export names its period, and the signed log states it under its seal', async () => {
  const ws = await newWorkspace();
  const [from, to] = ['2026-03-01T00:00:00.000Z', '2026-03-01T23:59:59.999Z'];
  const [log, events] = await Promise.all(
    ['audit', 'events'].map((what) => ws.get(`/firewall/${what}/export?from=${from}&to=${to}`)),
  );
  expect([log, events].map(({ headers }) => headers.get('content-disposition'))).toEqual(
    ['log', 'events'].map(
      (what) => `attachment; filename="sluice-${what}-2026-03-01T000000Z-to-2026-03-01T235959Z.jsonl"`,
    ),
  );
  expect((await runCli(['audit', 'verify', scratchFile(log.body)])).stdout).toContain(
    `It covers "${from}" to "${to}".`,
  );
  expect(await verify([log.body.replace(to, '2026-03-31T23:59:59.999Z')])).toMatchObject({ fault: 'rewritten' });
});
