import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { eventsOf } from '@/test/relay';
import { scenarios, tools } from '@/test/sdk-scenarios.json';
import { guard, Sluice } from '.';

class ToolError extends Error {
  name = 'ToolError';
}

test.each(structuredClone(scenarios))('$name', async (scenario) => {
  const ws = await newWorkspace();
  await ws.ok.post('/firewall/tools/import', { tools });
  for (const rule of scenario.rules ?? []) await ws.ok.post('/firewall/rules', { label: 'Rule', ...rule });

  let call;
  async function network(url, init) {
    const [route, id] = new URL(url).pathname.split('/').slice(4);
    const fault = call?.faults?.[route]?.shift();
    if (fault === 'down') throw new TypeError('fetch failed');
    if (route === 'approvals' && init.method === 'GET' && call.rulings?.length)
      await ws.ok.post(`/firewall/approvals/${id}/decision`, call.rulings.shift());
    const answer = await fetch(url, init);
    if (fault === 'lost') throw new TypeError('fetch failed');
    return fault ? Response.json({ ...(await answer.json()), ...fault }) : answer;
  }
  const { key: apiKey = (await ws.newAgent()).key, retries, receipts } = scenario;
  const sluice = new Sluice({ url: `${ws.url}/`, apiKey, retries, receipts, fetch: network }).run({ user_id: 'u' });
  if (scenario.prompt) await sluice.message('user', scenario.prompt);

  for (call of scenario.calls) {
    const { arguments: sent = {}, ran: expected = sent, code, comment, message } = call;
    const output = (call.returns ?? 'Done.').repeat(call.repeated ?? 1);
    let ran = null;
    function tool(args, { report }) {
      ran = args;
      report.cost_usd = call.cost_usd;
      if (call.raises) throw new ToolError(call.raises);
      return call.hangs ? new Promise(() => undefined) : output;
    }
    const outcome = await guard(tool, {
      ...{ sluice, name: call.tool, approvalTimeoutMs: call.timeout_seconds && call.timeout_seconds * 1000 },
      onQuestion: call.on_question && ((question) => `${question} ${call.on_question}`),
    })(sent).catch((error) => error);
    expect(ran).toEqual(expected);
    expect(outcome.code).toBe(code);
    if (comment) expect(outcome.comment).toBe(comment);
    if (message) expect(outcome.message).toContain(message);
    else if (!code) expect(outcome).toBe(output);
    if (call.then_reply) await sluice.reply(outcome.decision.approval.id, call.then_reply);
  }
  if (scenario.events) expect(await eventsOf(ws, 'type=decision')).toMatchObject(scenario.events);
  if (!scenario.thread) return;
  const [{ id }] = (await ws.ok.get('/firewall/approvals')).items;
  expect((await ws.ok.get(`/firewall/approvals/${id}`)).thread.map(({ text }) => text)).toEqual(scenario.thread);
});
