import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '@/lib/contracts/limits';
import { eventually, startServer } from '../harness';
import { expectAllLogged, listAll } from '../load';
import { CHAIN_RULE, exportAndSend, read, workspaceWithAgent } from './scenario';

test('a workspace whose commits are stuck gets 429 from a bounded queue, while another is served', async () => {
  const server = await startServer({ database: 'postgres' });
  const noisy = await workspaceWithAgent(server);
  const quiet = await workspaceWithAgent(server);
  await noisy.agent.evaluate('crm.read');
  const blocker = new pg.Client(server.storage.env.DATABASE_URL);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('BEGIN');
  await blocker.query('SELECT FROM log_heads WHERE workspace_id = $1 FOR UPDATE', [noisy.ws.id]);

  const outcomes: { status: number; headers: Headers; body: any; ids: string[] }[] = [];
  const withStatus = (wanted: number) => outcomes.filter(({ status }) => status === wanted);
  // A commit gives up on the lock after some seconds, so a slow machine needs more than one round to fill the queue.
  const batches = Array.from({ length: Math.ceil(LIMITS.workspaceQueue / 99) * 2 }, async () => {
    while (withStatus(429).length === 0) {
      // 99 does not divide the limit, so one batch meets it halfway.
      const ids = Array.from({ length: 99 }, () => randomUUID());
      const calls = ids.map((call_id) => ({ tool_name: 'crm.read', call_id }));
      outcomes.push({ ...(await noisy.agent.post('/evaluate/batch', { calls })), ids });
    }
  });
  await eventually(() => withStatus(429).length > 0);
  expect(withStatus(429)[0]!.headers.get('retry-after')).toBe('1');
  for (let call = 0; call < 10; call++) expect((await quiet.agent.evaluate('crm.read')).allowed).toBe(true);
  expect(withStatus(200)).toEqual([]);

  await blocker.query('ROLLBACK');
  await Promise.all(batches);
  expect((await noisy.agent.evaluate('crm.read')).allowed).toBe(true);
  const answered = withStatus(200).flatMap(({ ids, body }) =>
    ids.map((call_id, index) => ({ call_id, decision_id: body.decisions[index].decision_id })),
  );
  await expectAllLogged(noisy.ws, answered);
  const logged = new Set((await listAll(noisy.ws, '/firewall/events')).map((event) => event.call_id));
  expect(withStatus(429).flatMap(({ ids }) => ids.filter((id) => logged.has(id)))).toEqual([]);
});

test('a million invented run ids and tool names fit in a fixed heap', { timeout: 30 * 60_000 }, async () => {
  // Keeping even 400 bytes for each would end the process.
  const server = await startServer({ database: 'postgres', env: { NODE_OPTIONS: '--max-old-space-size=384' } });
  const perRun = {
    label: 'per run',
    verdict: 'deny',
    rate_limit: { max_calls: 1, per: 'run', window_seconds: 86_400 },
  };
  const { ws, agent } = await workspaceWithAgent(server, CHAIN_RULE, { ...perRun, tool_name_glob: 'invented.*' });
  await read(agent, 50);

  const call = (number: number) => ({ tool_name: `invented.tool_${number}`, run_id: `run_${number}` });
  let sent = 0;
  const send = async () => {
    while (sent < 1_000_000) {
      await agent.ok.post('/evaluate/batch', { calls: Array.from({ length: 100 }, () => call(sent++)) });
    }
  };
  await Promise.all(Array.from({ length: 8 }, send));

  // What left memory was not forgotten.
  expect((await agent.ok.post('/evaluate', call(0))).verdict).toBe('deny');
  expect(await exportAndSend(agent)).toBe('deny');
  await eventually(() => ws.ok.get('/firewall/runs/run_999999'), { timeoutMs: 10 * 60_000 });
});
