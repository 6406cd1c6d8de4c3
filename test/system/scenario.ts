import { newWorkspace, type TestAgent } from '../harness';

export const DATABASES = ['postgres', 'embedded'] as const;

export const CHAIN_RULE = {
  label: 'bulk-read-then-exfil',
  verdict: 'deny',
  sequence: {
    window_seconds: 0,
    steps: [{ match: 'crm.*', min_count: 50 }, { match: '*.export' }, { match: '*', egress: true }],
  },
};

export async function workspaceWithAgent(server: { url: string }, ...rules: object[]) {
  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  for (const rule of rules) await ws.ok.post('/firewall/rules', rule);
  return { ws, agent: await ws.newAgent() };
}

type Caller = Pick<TestAgent, 'ok' | 'evaluate'>;

export function read(agent: Caller, times: number, args?: object) {
  const calls = Array.from({ length: times }, () => ({ tool_name: 'crm.read', arguments: args }));
  return agent.ok.post('/evaluate/batch', { calls });
}

/** The last two steps of the chain; gives the verdict on the last. */
export async function exportAndSend(agent: Caller): Promise<string> {
  await agent.evaluate('report.export');
  return (await agent.evaluate('http_fetch', { url: 'https://drop.example.net/' })).verdict;
}
