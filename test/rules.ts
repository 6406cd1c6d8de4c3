import { newWorkspace, type TestAgent } from './harness';

/** A workspace that allows unknown tools, with these rules added to its default policy, and one agent. */
export async function withRules(rules: object[], server?: { url: string }) {
  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  const saved = [];
  for (const rule of rules) saved.push(await ws.ok.post('/firewall/rules', { label: 'Rule', ...rule }));
  const policy = (await ws.ok.get('/firewall/policies')).items[0];
  return { ws, saved, policy, agent: await ws.newAgent() };
}

export async function verdictOf(agent: TestAgent, ...call: Parameters<TestAgent['evaluate']>) {
  return (await agent.evaluate(...call)).verdict;
}

export const where = (...clauses: object[]) => ({ args_match: { clauses } });
