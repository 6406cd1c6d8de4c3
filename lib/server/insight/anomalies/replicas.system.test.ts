import { expect, it } from 'vitest';
import { feedOf, findingWith } from '@/test/anomalies';
import { httpClient, newStorage, newWorkspace, startServer } from '@/test/harness';

it('sees one loop and each new host once across two replicas, and goes on when the detecting one dies', async () => {
  const storage = await newStorage('postgres');
  const first = await startServer({ storage });
  const second = await startServer({ storage });
  const ws = await newWorkspace(second);
  await ws.allowUnknownTools();
  const { key } = await ws.newAgent();
  const retry = ({ url }: { url: string }) =>
    httpClient(url, key).ok.post('/api/v1/firewall/evaluate', { tool_name: 'db.query', run_id: 'r' });

  for (const server of [first, second, first, second, first, second]) await retry(server);
  const { id } = await findingWith(ws, { kind: 'retry_loop', count: 6 });

  const visit = async ({ url }: { url: string }, host: number) => {
    const call = { tool_name: 'fetch', destination: `h${host}.example.com`, arguments: { nonce: Math.random() } };
    return (await httpClient(url, key).ok.post('/api/v1/firewall/evaluate', call)).verdict;
  };
  await visit(first, 0);
  await ws.ok.post('/firewall/rules', { label: 'New hosts', verdict: 'audit', egress: { new: true } });
  const verdicts = await Promise.all(
    Array.from({ length: 40 }, (_, call) => visit(call % 2 ? first : second, call % 5)),
  );
  expect(verdicts.filter((verdict) => verdict === 'audit')).toHaveLength(4);
  await visit(first, 5);

  await first.stop('SIGKILL');
  await retry(second);
  await retry(second);
  await findingWith(ws, { id, count: 8 });
  expect(await feedOf(ws, 'kind=retry_loop')).toHaveLength(1);
  expect([await visit(second, 5), await visit(second, 6)]).toEqual(['allow', 'audit']);
});
