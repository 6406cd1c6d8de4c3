import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { seqIn } from '@/lib/engine/model/entry-id';
import { DAY_MS } from '@/lib/engine/model/units';
import { chainHash } from '@/lib/server/decision/ledger/chain-hash';
import { eventually, newWorkspace, runCli, startServer } from '@/test/harness';
import { queryOnce } from '@/test/postgres-cluster';

async function withHistory(server: Awaited<ReturnType<typeof startServer>>) {
  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  const agent = await ws.newAgent();
  const ids: string[] = [];
  for (const n of [0, 1, 2, 3]) ids.push((await agent.evaluate('crm.read', { n }, { run_id: `run-${n}` })).decision_id);
  const sql = (text: string, ...values: unknown[]) =>
    queryOnce(server.storage.env.DATABASE_URL!, text, [ws.id, ...values]);

  /** As someone with the database would, who also makes the hashes and the head fit. */
  async function rewrite(change: (entry: any) => object) {
    let [hash, seq] = ['', 0];
    for (const row of await sql('SELECT body FROM events WHERE workspace_id = $1 ORDER BY seq')) {
      const entry: any = change(JSON.parse(row.body));
      const body = JSON.stringify(entry);
      [hash, seq] = [chainHash(hash, body), entry.seq];
      await sql(
        'UPDATE events SET body = $3, hash = $4, at = $5 WHERE workspace_id = $1 AND seq = $2',
        seq,
        body,
        hash,
        entry.at,
      );
    }
    await sql('UPDATE log_heads SET hash = $2, seq = $3 WHERE workspace_id = $1', hash, seq);
  }
  return {
    ws,
    agent,
    ids,
    sql,
    rewrite,
    seq: seqIn(ids[1]!),
    verify: (body = {}) => ws.ok.post('/firewall/audit/verify', body),
  };
}

test('the live check names what was done to the database', async () => {
  const server = await startServer({ database: 'postgres' });
  const one = 'workspace_id = $1 AND seq = $2';
  const attacks = [
    ['edited', `UPDATE events SET body = replace(body, '"allow"', '"deny"') WHERE ${one}`],
    ['edited', `UPDATE events SET at = at + 1 WHERE ${one}`],
    ['edited', `UPDATE payloads SET data = '{}' WHERE ${one}`],
    ['removed', `DELETE FROM events WHERE ${one}`],
    ['reordered', `UPDATE events SET (body, hash) = (SELECT body, hash FROM events WHERE ${one} + 1) WHERE ${one}`],
    [
      'cut',
      'WITH gone AS (DELETE FROM events WHERE workspace_id = $1 AND seq >= $2) UPDATE log_heads SET seq = $2 - 1 WHERE workspace_id = $1',
    ],
  ];
  for (const [fault, statement] of attacks) {
    const { ws, ids, sql, seq, verify } = await withHistory(server);
    await ws.ok.post('/firewall/audit/checkpoint');
    expect(await verify()).toMatchObject({ ok: true });
    await sql(statement!, seq);
    expect(await verify()).toMatchObject({
      ok: false,
      fault,
      first_bad_event_id: expect.stringContaining(ids[1]!.slice(4)),
    });
  }

  const { ws, sql, rewrite, seq, verify } = await withHistory(server);
  const { jws } = await ws.ok.post('/firewall/audit/checkpoint');
  await rewrite((entry) => (entry.seq === seq ? { ...entry, verdict: 'deny' } : entry));
  expect(await verify()).toMatchObject({ ok: false, fault: 'rewritten' });
  await sql('DELETE FROM log_checkpoints WHERE workspace_id = $1');
  expect(await verify({ checkpoint: jws })).toMatchObject({ ok: false, fault: 'rewritten' });
});

test('expiry and pruning leave the chain verifiable, across a new signing key', async () => {
  const server = await startServer({ database: 'postgres' });
  const { ws, agent, ids, sql, rewrite, seq, verify } = await withHistory(server);
  await ws.ok.patch('/firewall/settings', { event_retention_days: 60 });
  await eventually(
    async () => (await sql('SELECT 1 FROM log_cursors WHERE workspace_id = $1 AND seq > $2', seq)).length >= 3,
  );
  await agent.evaluate('later');
  await server.stop();
  const daysOld = (position: number) => (position <= seq ? 90 : position === seq + 1 ? 40 : 0);
  await rewrite((entry) => ({ ...entry, at: entry.at - daysOld(entry.seq) * DAY_MS }));
  await sql('DELETE FROM log_checkpoints WHERE workspace_id = $1');
  await server.restart();

  await eventually(async () => expect((await ws.get(`/firewall/events/${ids[1]}`)).status).toBe(404));
  expect((await ws.ok.get(`/firewall/events/${ids[2]}`)).arguments).toBeUndefined();
  expect((await ws.ok.get(`/firewall/events/${ids[3]}`)).arguments).toEqual({ n: 3 });
  expect((await ws.ok.get('/firewall/runs')).items.map(({ run_id }: any) => run_id)).toEqual(['run-3', 'run-2']);

  expect((await runCli(['rotate-signing-key'], { env: server.storage.env })).code).toBe(0);
  expect((await ws.ok.get('/.well-known/jwks.json')).keys).toHaveLength(2);
  await agent.evaluate('after');
  expect(await verify()).toMatchObject({ ok: true });
  await sql('DELETE FROM events WHERE workspace_id = $1 AND seq = $2', seq + 1);
  expect(await verify()).toMatchObject({ ok: false, fault: 'removed' });
});

/** A workspace whose history up to its last call is 90 days old, and whose first two entries are 400. */
async function aged(settings: object, spoil?: (history: Awaited<ReturnType<typeof withHistory>>) => Promise<unknown>) {
  const server = await startServer({ database: 'postgres' });
  const history = await withHistory(server);
  const { ws, agent, sql, rewrite } = history;
  for (const per of ['user', 'run', 'key'])
    await ws.ok.post('/firewall/rules', {
      label: per,
      verdict: 'deny',
      rate_limit: { max_calls: 99, window_seconds: 0, per },
    });
  await ws.ok.patch('/firewall/settings', settings);
  const old = await agent.evaluate('crm.read', {}, { user_id: 'annabel', run_id: 'run-of-annabel' });
  const last = seqIn(old.decision_id);
  await eventually(
    async () => (await sql('SELECT 1 FROM log_cursors WHERE workspace_id = $1 AND seq >= $2', last)).length >= 3,
  );
  await eventually(
    async () => (await sql('SELECT 1 FROM log_heads WHERE workspace_id = $1 AND folded_seq >= $2', last)).length > 0,
  );
  const changes = (await ws.ok.get('/firewall/audit')).items.map(({ id }: any) => id);
  await server.stop();
  await rewrite((entry) => ({ ...entry, at: entry.at - (entry.seq <= 2 ? 400 : entry.seq <= last ? 90 : 0) * DAY_MS }));
  await sql('UPDATE cells SET expires_at = expires_at - $2 WHERE workspace_id = $1', 90 * DAY_MS);
  await sql('UPDATE anomaly_hours SET last_at = last_at - $2 WHERE workspace_id = $1', 90 * DAY_MS);
  await sql('DELETE FROM log_checkpoints WHERE workspace_id = $1');
  await spoil?.(history);
  await server.restart();
  const pruned = () =>
    eventually(async () => expect((await ws.get(`/firewall/events/${old.decision_id}`)).status).toBe(404));
  const listed = async () => (await ws.ok.get('/firewall/audit')).items.map(({ id }: any) => id);
  return { ...history, server, changes, pruned, listed };
}

test('the audit log outlives decisions and stays verifiable, and no counter names their users', async () => {
  const { ws, server, sql, verify, changes, pruned, listed } = await aged({ event_retention_days: 60 });
  await pruned();
  expect(await listed()).toEqual(changes);
  expect(await verify()).toMatchObject({ ok: true });
  const cells = (await sql('SELECT key FROM cells WHERE workspace_id = $1')).map(({ key }) => key).join(' ');
  expect(cells).toMatch(/\bb[\w-]+:k/);
  expect(cells).not.toMatch(/annabel|run-\d/);
  expect(await sql('SELECT run_id FROM anomaly_hours WHERE workspace_id = $1 AND run_id IS NOT NULL')).toEqual([]);

  const file = path.join(server.storage.folder, 'log.jsonl');
  const offline = async () => {
    fs.writeFileSync(file, await ws.ok.get('/firewall/audit/export'));
    return (await runCli(['audit', 'verify', file])).code;
  };
  expect(await offline()).toBe(0);
  for (const id of changes) expect(fs.readFileSync(file, 'utf8')).toContain(id);

  const [id] = changes;
  await sql(
    `UPDATE events SET body = replace(body, '"update"', '"create"') WHERE workspace_id = $1 AND seq = $2`,
    seqIn(id),
  );
  expect(await verify()).toMatchObject({ ok: false, fault: 'edited', first_bad_event_id: id });
  expect(await offline()).toBe(1);
  await sql('DELETE FROM events WHERE workspace_id = $1 AND seq = $2', seqIn(id));
  expect(await verify()).toMatchObject({ ok: false, fault: 'removed', first_bad_event_id: id });
  await sql('DELETE FROM kept_changes WHERE workspace_id = $1 AND seq = $2', seqIn(id));
  expect(await verify()).toMatchObject({ ok: false, fault: 'rewritten' });
  expect(await offline()).toBe(1);
});

test('retention waits for a stream that is behind', async () => {
  const { ws, ids, sql, seq } = await aged({ event_retention_days: 60 }, ({ sql, seq }) =>
    sql(
      `INSERT INTO streams (workspace_id, id, name, type, events, format, encoding, enabled, url, has_token, sealed_target, header_names, seq, batch_size)
       VALUES ($1, 'stm_1', 'Paused', 'http', 'all', 'sluice', 'json', false, '', false, '', '{}', $2, 1)`,
      seq,
    ),
  );
  await eventually(async () => expect((await ws.get(`/firewall/events/${ids[1]}`)).status).toBe(404));
  expect(await sql('SELECT seq FROM events WHERE workspace_id = $1 AND seq = $2', seq + 1)).toHaveLength(1);
  expect((await ws.ok.get(`/firewall/events/${ids[2]}`)).arguments).toBeUndefined();
});

test('the audit log has a retention of its own', async () => {
  const { ws, verify, changes, pruned, listed } = await aged({ event_retention_days: 60, audit_retention_days: 365 });
  await pruned();
  expect(await listed()).toEqual(changes.filter((id: string) => seqIn(id) > 2));
  expect(await verify()).toMatchObject({ ok: true });
  expect((await ws.patch('/firewall/settings', { audit_retention_days: 30 })).status).toBe(400);
});

test('retention does not sign away an edit', async () => {
  const { server, verify } = await aged({ event_retention_days: 60 }, ({ sql }) =>
    sql(`UPDATE events SET body = replace(body, '"create"', '"update"') WHERE workspace_id = $1 AND seq = 1`),
  );
  await eventually(() => expect(server.logs()).toContain('was edited'));
  expect(await verify()).toMatchObject({ ok: false, fault: 'edited' });
});
