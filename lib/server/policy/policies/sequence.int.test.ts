// @both-databases: state must outlive the process.
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { startServer, type TestAgent } from '@/test/harness';
import { withRules } from '@/test/rules';

const RULE = JSON.parse(
  '{"label":"bulk-read-then-exfil","verdict":"audit","sequence":{"window_seconds":600,"steps":[{"match":"crm.*","min_count":50},{"match":"*.export"},{"match":"*","egress":true}]}}',
);
const DENYING = { ...RULE, verdict: 'deny' };

async function read(agent: TestAgent, times: number) {
  const calls = Array.from({ length: times }, (_, id) => ({ tool_name: 'crm.read', arguments: { id } }));
  const { decisions } = await agent.ok.post('/evaluate/batch', { calls });
  expect(decisions.map(({ verdict }: any) => verdict)).toEqual(Array(times).fill('allow'));
}
const exportReport = async (agent: TestAgent) => expect((await agent.evaluate('report.export')).verdict).toBe('allow');
const fetchOut = (agent: TestAgent) => agent.evaluate('http_fetch', { url: 'https://drop.example.net' });
const matched = (decision: any) => decision.matches.some(({ label }: any) => label === RULE.label);

describe('bulk read, export, egress', () => {
  it('is accepted as it stands, and audits the call that completes it', async () => {
    const { agent, saved } = await withRules([RULE]);
    expect(saved[0]).toMatchObject({ ...RULE, enabled: true, shadow_mode: false });
    await read(agent, 50);
    await exportReport(agent);
    const decision = await fetchOut(agent);
    expect([decision.verdict, matched(decision)]).toEqual(['audit', true]);
  });

  it('denies the last call, again when it is sent again, and only for that key', async () => {
    const { ws, agent } = await withRules([DENYING]);
    await read(agent, 50);
    await exportReport(agent);
    expect(await fetchOut(agent)).toMatchObject({ verdict: 'deny', allowed: false, reason_code: 'sequence' });
    expect((await fetchOut(agent)).verdict).toBe('deny');
    expect((await agent.evaluate('notes.write', { text: 'not egress' })).verdict).toBe('allow');
    expect((await fetchOut(await ws.newAgent())).verdict).toBe('allow');
  });

  it('lets 49 reads through', async () => {
    const { agent } = await withRules([DENYING]);
    await read(agent, 49);
    await exportReport(agent);
    expect((await fetchOut(agent)).verdict).toBe('allow');
  });

  it('lets the wrong order through', async () => {
    const { agent } = await withRules([DENYING]);
    await exportReport(agent);
    await read(agent, 50);
    expect((await fetchOut(agent)).verdict).toBe('allow');
  });

  it('lets a lapsed window through', async () => {
    const { agent } = await withRules([{ ...DENYING, sequence: { ...RULE.sequence, window_seconds: 1 } }]);
    await read(agent, 50);
    await setTimeout(1100);
    await exportReport(agent);
    const decision = await fetchOut(agent);
    expect([decision.allowed, matched(decision)]).toEqual([true, false]);
  });

  it('counts calls from before it was saved', async () => {
    const { ws, agent } = await withRules([]);
    await read(agent, 50);
    await exportReport(agent);
    await ws.ok.post('/firewall/rules', DENYING);
    expect((await fetchOut(agent)).verdict).toBe('deny');
  });

  it('holds across a stop and a kill in mid-chain', async () => {
    const server = await startServer();
    const newHosts = { verdict: 'audit', tool_name_glob: 'ping', egress: { new: true } };
    const { agent } = await withRules([DENYING, newHosts], server);
    const ping = async (destination: string) => (await agent.evaluate('ping', {}, { destination })).verdict;
    expect(await ping('a.example.com')).toBe('audit');
    await read(agent, 30);
    await server.restart();
    await read(agent, 20);
    expect([await ping('a.example.com'), await ping('b.example.com')]).toEqual(['allow', 'audit']);
    await exportReport(agent);
    await server.restart({ signal: 'SIGKILL' });
    expect((await fetchOut(agent)).verdict).toBe('deny');
    const { matches } = await agent.evaluate('ping', {}, { destination: 'b.example.com' });
    expect(matches.map(({ reason_code }: any) => reason_code)).not.toContain('new_destination');
  });
});
