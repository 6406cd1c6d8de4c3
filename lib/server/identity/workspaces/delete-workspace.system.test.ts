import { expect, test } from 'vitest';
import { eventually, newWorkspace, OWNER, startServer } from '@/test/harness';
import { createOneOfEach } from '@/test/one-of-each';
import { startMockProvider } from '@/test/mock-provider/server';
import { queryOnce } from '@/test/postgres-cluster';
import { agentClient } from '@/test/workspace';

test('another replica stops deciding at once, and the job leaves only the record of the deletion', async ({
  onTestFinished,
}) => {
  const first = await startServer({ database: 'postgres' });
  const outside = await startMockProvider(() => ({ raw: { body: {} } }));
  onTestFinished(outside.close);
  const [second, ws] = await Promise.all([startServer({ storage: first.storage }), newWorkspace(first)]);
  const { agent } = await createOneOfEach(ws, outside.url);
  const onSecond = () => agentClient(second.url, agent.key).post('/evaluate', { tool_name: 'email.send' });
  expect((await onSecond()).status).toBe(200);
  const sql = (text, values?) => queryOnce(first.storage.env.DATABASE_URL, text, values);
  await sql(`INSERT INTO memos SELECT $1, n, 'more than two chunks', 9e15 FROM generate_series(1, 16000) n`, [ws.id]);

  await ws.ok.delete(`?confirm=${(await ws.ok.get('')).name}`);
  expect((await onSecond()).body.error.message).toMatch(/workspace (no longer exists|has been deleted)/);
  expect((await onSecond()).status).toBe(401);

  await second.stop();
  await sql(`UPDATE deleted_workspaces SET deleted_at = now() - interval '2 hours'`);
  await first.restart();
  await eventually(async () => (await sql('SELECT purged FROM deleted_workspaces'))[0].purged);
  const tables = await sql(`SELECT table_name FROM information_schema.columns WHERE column_name = 'workspace_id'`);
  const rows = tables.map(({ table_name }) => `SELECT '${table_name}' FROM ${table_name} WHERE workspace_id = $1`);
  expect(await sql(rows.join(' UNION '), [ws.id])).toEqual([]);
  expect(await sql('SELECT id, deleted_by FROM deleted_workspaces')).toEqual([{ id: ws.id, deleted_by: OWNER.email }]);
});
