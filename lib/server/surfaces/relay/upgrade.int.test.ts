import { hash, randomUUID } from 'node:crypto';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { createDb } from '@/lib/server/platform/db/client';
import { readEnv } from '@/lib/server/platform/env';
import { loadDataKeys } from '@/lib/server/platform/secrets/data-keys';
import { createKeyring } from '@/lib/server/platform/secrets/keyring';
import { sharedServer } from '@/test/harness';
import { renderTurn } from '@/test/mock-provider/replies';
import { decideNext, newRelay } from '@/test/relay';

const PAY = { name: 'pay', arguments: { amount: 900 } };
const ASKED = { model: 'gpt-4o', max_tokens: 9, messages: [{ role: 'user', content: 'Pay.' }], input: 'Pay.' };
const PATHS = { chat: '/chat/completions', responses: '/responses', messages: '/v1/messages' };

/** Stores a held reply under the key, and in the form, that version 0.1.0 gave it. */
async function storeAsReleased(workspaceId: string, parts: string[], attempt: object) {
  const pool = new pg.Pool({ connectionString: sharedServer().env.DATABASE_URL });
  onTestFinished(() => pool.end());
  const keyring = createKeyring(await loadDataKeys(createDb(pool), readEnv(sharedServer().env)));
  const key = keyring.digest('memo', parts.join('\0'));
  const value = keyring.encrypt(JSON.stringify(attempt), key);
  await pool.query('INSERT INTO memos VALUES ($1, $2, $3, $4)', [workspaceId, key, value, Date.now() + 600_000]);
}

test.skipIf(sharedServer().database !== 'postgres').each([
  ['an SDK', 'chat', { 'x-sluice-user-id': 'kim', 'x-sluice-agent-id': 'a' }, { user_id: 'kim', agent_id: 'a' }],
  ['Claude Code', 'messages', { 'x-claude-code-session-id': 'run_old' }, { run_id: 'run_old' }],
  ['Codex', 'responses', { 'session-id': 'session', 'thread-id': 'thread' }, {}],
  ['opencode', 'chat', { 'user-agent': 'opencode/1', 'x-session-affinity': 'session' }, {}],
] as const)('%s collects a reply that version 0.1.0 held, and only once', async (_, protocol, headers, claimed) => {
  const { ws, agent, requests } = await newRelay({ key: { hold_seconds: 0, on_deny: 'reply' } });
  await ws.ok.post('/firewall/rules', { label: 'Ask', verdict: 'pending_approval', tool_name_glob: 'pay' });
  await ws.ok.post('/firewall/tools', { tool_id: 'codex/pay' });
  const { decision_id, approval } = await agent.evaluate(PAY.name, PAY.arguments, { run_id: 'run_old' });
  const body = JSON.stringify({ ...ASKED, model: protocol === 'messages' ? 'claude-haiku-4-5' : ASKED.model });
  const reply = Buffer.from(JSON.stringify(renderTurn(protocol, { calls: [PAY] }).body)).toString('base64');
  const ruling = { decision_id, outcome: { removed: 'Pending.' }, approval };
  await storeAsReleased(ws.id, [agent.id, 'attempt', PATHS[protocol], JSON.stringify(claimed), hash('sha256', body)], {
    thread: { run_id: 'run_old', seen: '' },
    count: 1,
    held: { id: randomUUID(), reply, streamed: false, rulings: [ruling] },
  });
  await decideNext(ws);

  const resend = () =>
    fetch(ws.url + PATHS[protocol].replace(/^(\/v1)?/, '/v1'), {
      method: 'POST',
      headers: { authorization: `Bearer ${agent.key}`, ...headers },
      body,
    }).then((response) => response.text());
  expect(await resend()).toContain('"name":"pay"');
  expect(requests).toHaveLength(0);
  expect(await resend()).toContain('Done.');
});
