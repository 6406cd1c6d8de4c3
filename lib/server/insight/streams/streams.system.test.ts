import { expect, onTestFinished, test } from 'vitest';
import { agentClient, eventually, httpClient, newStorage, startServer } from '@/test/harness';
import { startMockSiem } from '@/test/mock-siem';
import { read, workspaceWithAgent } from '@/test/system/scenario';

const SLUICE_METRICS_TOKEN = 'metrics-token-0123456789abcdef';

test('of two replicas one sends, and the other goes on from its cursor when it dies', async () => {
  const env = { SLUICE_SECRET: 'shared by both of the replicas', SLUICE_METRICS_TOKEN };
  const options = { storage: await newStorage('postgres'), env };
  const [siem, sender] = await Promise.all([startMockSiem(), startServer(options)]);
  onTestFinished(siem.close);
  const { ws, agent } = await workspaceWithAgent(sender);
  const { id } = await ws.ok.post('/streams', siem.stream());
  await siem.received((await agent.evaluate('crm.read')).decision_id);

  const standby = await startServer(options);
  const there = agentClient(standby.url, agent.key);
  await Promise.all([read(agent, 100), read(there, 100), read(agent, 100), read(there, 100)]);
  await eventually(async () => expect(await ws.ok.get(`/streams/${id}`)).toMatchObject({ lag: 0 }));
  siem.goDown();
  const { decision_id } = await there.evaluate('crm.read');
  const metrics = () => httpClient(standby.url, SLUICE_METRICS_TOKEN).ok.get('/api/metrics');
  const labels = `{workspace_id="${ws.id}",stream_id="${id}",enabled="true"}`;
  await eventually(async () => expect(await metrics()).toMatch(/^sluice_stream_failures\S+ [2-9]/m));
  expect(await metrics()).toContain(`sluice_stream_lag_entries${labels}`);
  expect(await metrics()).toMatch(/^sluice_stream_lag_entries\S+ [1-9]/m);
  expect(await metrics()).toMatch(/^sluice_stream_lag_seconds\S+ [1-9]/m);

  await sender.stop('SIGKILL');
  siem.comeUp();
  await siem.received(decision_id);
  expect(siem.events.filter(({ verdict }) => verdict)).toHaveLength(402);
  expect(siem.events.map(({ seq }) => seq - siem.events[0].seq)).toEqual([...siem.events.keys()]);
});
