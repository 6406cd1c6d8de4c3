import { describe, expect, test } from 'vitest';
import { eventually, httpClient, startServer } from '../harness';
import { expectAllLogged, listAll, startLoad } from '../load';
import { CHAIN_RULE, DATABASES, exportAndSend, read, workspaceWithAgent } from './scenario';

describe.each(DATABASES)('on the %s database', (database) => {
  test('every answered decision survives three kill -9s under load', async () => {
    const server = await startServer({ database });
    const { ws, agent } = await workspaceWithAgent(server);
    const load = startLoad(agent);
    for (let kills = 0; kills < 3; kills++) {
      await load.progress();
      await server.restart({ signal: 'SIGKILL' });
    }
    await load.progress();
    await load.stop();
    await expectAllLogged(ws, load.answered);
  });

  test('a chain and a budget carry on exactly where kill -9 left them', async () => {
    const server = await startServer({ database });
    const budget = { label: 'reads', verdict: 'deny', tool_name_glob: 'crm.*', rate_limit: { max_calls: 50 } };
    const { agent } = await workspaceWithAgent(server, CHAIN_RULE, budget);
    await read(agent, 49);
    await server.restart({ signal: 'SIGKILL' });

    expect(await exportAndSend(agent)).not.toBe('deny');
    expect((await read(agent, 2)).decisions.map((decision: any) => decision.allowed)).toEqual([true, false]);
    await server.restart({ signal: 'SIGKILL' });
    expect(await exportAndSend(agent)).toBe('deny');
  });

  test('SIGTERM under load answers everything that it logged, and exits 0', async () => {
    const server = await startServer({ database });
    const { ws, agent } = await workspaceWithAgent(server);
    const load = startLoad(agent);
    await load.progress();
    expect(await server.stop('SIGTERM')).toBe(0);
    await load.stop();

    expect(server.logs()).not.toMatch(/"level":"(error|fatal)"/);
    await server.restart();
    await expectAllLogged(ws, load.answered);
    const logged = (await listAll(ws, '/firewall/events')).filter((event) => event.call_id);
    expect(logged).toHaveLength(load.answered.length);
  });
});

test('shutdown lets a request under way finish while it refuses new connections', async () => {
  const server = await startServer();
  const { agent } = await workspaceWithAgent(server);
  const { readable, writable } = new TransformStream();
  const body = writable.getWriter();
  const answer = fetch(`${server.url}/api/v1/firewall/evaluate`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}` },
    body: readable.pipeThrough(new TextEncoderStream()),
    duplex: 'half',
  } as RequestInit);
  await body.write('{"tool_name":');
  // Connections are served in order, so once a later request is answered the first has arrived.
  for (let round = 0; round < 5; round++) await agent.evaluate('crm.read');

  const exit = server.stop('SIGTERM');
  await eventually(() => expect(httpClient(server.url).get('/api/health')).rejects.toThrow());
  await body.write('"crm.read"}');
  await body.close();
  expect(await (await answer).json()).toMatchObject({ allowed: true });
  expect(await exit).toBe(0);
});
