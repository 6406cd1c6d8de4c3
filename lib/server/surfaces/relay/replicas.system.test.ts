import { expect, test } from 'vitest';
import { startServer } from '@/test/harness';
import { clientsFor, decideNext, eventsOf, newRelay } from '@/test/relay';

test('a held reply survives a crash, and its conversation goes on in the same run, with the same tools, on another replica', async () => {
  const first = await startServer({ database: 'postgres' });
  const second = await startServer({ storage: first.storage });
  const { ws, agent, say, requests } = await newRelay({ server: first });
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
  say({ text: 'Paying.', calls: [{ name: 'pay', arguments: { amount: 5 } }] });
  const tools = ['pay', 'refund'].map((name) => ({ name, input_schema: { type: 'object' } }));
  const request = { model: 'claude-haiku-4-5', max_tokens: 10, tools, messages: [{ role: 'user', content: 'Pay.' }] };
  const [here, there] = [first, second].map(({ url }) => clientsFor(url, agent.key).anthropic.messages);

  const waiting = await here.create({ ...request, stream: true }).asResponse();
  let frames = '';
  for await (const chunk of waiting.body.values({ preventCancel: true })) {
    frames += Buffer.from(chunk).toString();
    if (frames.split('event: ping').length > 2) break;
  }
  expect(frames).not.toContain('tool_use');
  await first.restart({ signal: 'SIGKILL' });
  await decideNext(ws);

  const { content } = await there.stream(request).finalMessage();
  expect(content).toMatchObject([{ text: 'Paying.' }, { name: 'pay', input: { amount: 5 } }]);
  const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: content[1].id, content: 'Paid.' }] };
  await ws.ok.post('/firewall/rules', { label: 'No refunds', verdict: 'deny', tool_name_glob: 'refund' });
  await here.create({ ...request, messages: [...request.messages, { role: 'assistant', content }, result] });
  expect(requests.map(({ body }) => body.tools)).toEqual([tools, tools]);
  expect(new Set((await eventsOf(ws, 'type=decision,model_call,result')).map(({ run_id }) => run_id)).size).toBe(1);
});

test('a change of provider applies from the next call on every replica', async () => {
  const first = await startServer({ database: 'postgres' });
  const second = await startServer({ storage: first.storage });
  const { ws, agent, providers, requests } = await newRelay({ server: first, provider: { models: ['old'] } });
  const ask = (model) => clientsFor(second.url, agent.key).openai.chat.completions.create({ model, messages: [] });
  const path = `/providers/${providers.openai.id}`;
  await ask('old');
  await ws.ok.patch(path, { models: ['new'] });
  await ask('new');
  await ws.ok.patch(path, { api_key: 'replaced' });
  await ask('new');
  await ws.ok.delete(path);
  await expect(ask('new')).rejects.toMatchObject({ status: 404 });
  expect(requests).toMatchObject([{}, {}, { headers: { authorization: 'Bearer replaced' } }]);
});
