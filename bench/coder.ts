import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { ADDED_TOOLS, makeSession, type Session, turnOf } from './inputs/coding-session';
import { type Protocol, requestsOf } from './inputs/protocols';
import { type Address, post } from './post';
import { type Bench, newBench, type Server, standardRules } from './sluice';

/** A workspace whose key has a coding agent's template, on top of the baseline's rules and the standard ones. */
export function newCoder(server: Server, template = 'claude-code'): Promise<Bench> {
  const tools = ADDED_TOOLS.map((tool_id) => ({ tool_id, risk_tier: 'read_only' }));
  return newBench(server, standardRules(), { keepsBaseline: true, tools, template });
}

export async function addProvider({ ws }: Bench, upstream: string, { provider }: Protocol): Promise<void> {
  const { path, model, ...fields } = provider;
  const base_url = upstream + path;
  await ws.ok.post('/providers', { ...fields, name: model, base_url, api_key: 'unused', models: [model] });
}

export const newSession = (turns: number, resultLength: number): Session =>
  makeSession(randomUUID().slice(0, 8), turns, resultLength);

/** Gives a function that sends the session as it stands after some steps, and checks that the model's next call arrives. */
export function prepareTurns(to: Address, protocol: Protocol, session: Session): (steps: number) => Promise<void> {
  const requestAfter = requestsOf(protocol, session);
  const address = { url: to.url, headers: { ...to.headers, 'x-sluice-run-id': session.id } };
  return async (steps) => {
    const answer = await post(address, requestAfter(steps));
    const { id } = turnOf(session.id, steps).call;
    assert(answer.includes(`"${id}"`), `${to.url} did not deliver ${id}: ${answer.slice(-1500)}`);
  };
}
