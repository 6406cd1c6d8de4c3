import { describe, expect, test } from 'vitest';
import { decideNext, eventsOf, newRelay, nextApproval } from '@/test/relay';
import { bothWays, OFFICIAL, runLoop } from '@/test/tool-loops';

const PAY = { name: 'pay', arguments: { amount: 900 } };
const REQUEST = { model: 'gpt-4o', max_tokens: 9, messages: [{ role: 'user', content: 'Pay the café.' }] };
/** Keep-alives come sooner for a client that says it is in a hurry. */
const IMPATIENT = { 'x-stainless-read-timeout': '0.5' };

async function setUp(key = {}) {
  const relay = await newRelay({ key });
  await relay.ws.ok.post('/firewall/rules', { label: 'Ask', verdict: 'pending_approval', tool_name_glob: 'pay' });
  relay.say({ calls: [PAY] });
  const post = (body = JSON.stringify(REQUEST), init = {}) =>
    fetch(`${relay.ws.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${relay.agent.key}`, ...IMPATIENT },
      body,
      ...init,
    });
  return { ...relay, post };
}

/** Settles `padded` once a reply's status has come, which during a hold takes a keep-alive. */
function watchedFetch() {
  let heard;
  const padded = new Promise((resolve) => (heard = resolve));
  return { padded, fetch: (url, init) => fetch(url, init).finally(heard) };
}

test.each(['openai', 'anthropic'])(
  'a request that is not streamed is kept alive until its approval: %s',
  async (maker) => {
    const relay = await setUp();
    const { padded, fetch } = watchedFetch();
    const client = relay[maker].withOptions({ fetch, defaultHeaders: IMPATIENT });
    const [reply] = await Promise.all([
      (client.chat?.completions ?? client.messages).create(REQUEST),
      padded.then(() => decideNext(relay.ws)),
    ]);
    expect(reply.content ?? reply.choices[0].message.tool_calls).toHaveLength(1);
    expect(JSON.stringify(reply)).toContain('"name":"pay"');
  },
);

test('a failure after the first keep-alive cuts the connection, and the next sending gets its status', async () => {
  const { ws, post, anthropic, say, requests } = await setUp({ on_deny: 'reply' });
  const response = await post();
  const { id } = await decideNext(ws, { decision: 'clarify', comment: 'Which café?' });
  await expect(response.json()).rejects.toThrow('terminated');
  await ws.ok.post(`/firewall/approvals/${id}/decision`, { decision: 'approve' });
  expect((await (await post()).json()).choices[0].finish_reason).toBe('tool_calls');

  say({ calls: [PAY] });
  const { padded, fetch } = watchedFetch();
  const asking = anthropic.withOptions({ fetch, defaultHeaders: IMPATIENT, maxRetries: 1 }).messages.create(REQUEST);
  const [failure] = await Promise.all([
    asking.catch((error) => error),
    padded.then(() => decideNext(ws, { decision: 'clarify', comment: 'Which bill?' })),
  ]);
  expect(failure).toMatchObject({
    status: 403,
    error: { error: { code: 'approval_pending', question: 'Which bill?' } },
  });
  expect(requests).toHaveLength(2);
});

test('a client that left collects its call with a resend in other bytes', async () => {
  const { ws, post, requests } = await setUp();
  const leaving = new AbortController();
  await post(undefined, { signal: leaving.signal });
  leaving.abort();
  const respelled = JSON.stringify(
    { messages: [{ content: 'Pay the café.', role: 'user' }], max_tokens: 9, model: 'gpt-4o' },
    null,
    2,
  );
  const response = await post(respelled.replace('é', '\\u00e9'));
  await decideNext(ws);
  expect((await response.json()).choices[0].message.tool_calls).toMatchObject([{ function: { name: 'pay' } }]);
  expect(requests).toHaveLength(1);
});

test('a model that repeats a rejected call is told again, and the approver is not asked again', async () => {
  const { ws, openai, say, requests } = await setUp();
  say({ calls: [PAY] });
  await Promise.all([
    openai.chat.completions.create(REQUEST),
    decideNext(ws, { decision: 'reject', comment: 'Too much.' }),
  ]);
  const told = requests[2].body.messages.filter(({ role }) => role === 'tool');
  expect(told).toMatchObject(Array(2).fill({ content: expect.stringContaining('Too much.') }));
  expect((await ws.ok.get('/firewall/approvals')).items).toHaveLength(1);
});

test('the wait ends with the approval, and the model is told', async () => {
  const { ws, openai, requests } = await setUp();
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', approval: { expires_in_seconds: 1 } });
  expect((await openai.chat.completions.create(REQUEST)).choices[0].message.content).toBe('Done.');
  expect(requests[1].body.messages.at(-1)).toMatchObject({ role: 'tool', content: expect.stringContaining('expired') });
});

test.each([false, true])('a model call that a budget holds is kept alive too; stream: %s', async (stream) => {
  const { ws, post } = await setUp();
  await ws.ok.post('/firewall/rules', {
    label: 'Thrift',
    verdict: 'pending_approval',
    cap_cost: { max_usd: 0.000001 },
  });
  const response = await post(JSON.stringify({ ...REQUEST, stream }));
  await decideNext(ws, { decision: 'reject' });
  if (stream) return expect(await response.text()).toMatch(/^: keep-alive[^]*approval_refused/);
  await expect(response.text()).rejects.toThrow('terminated');
  expect((await post(JSON.stringify({ ...REQUEST, stream }))).status).toBe(403);
});

describe("an approver's question", () => {
  test.each(bothWays(OFFICIAL))(
    'is answered by the model, unseen: $client, stream: $stream',
    async ({ client, stream }) => {
      const { ws, agent, say, requests } = await setUp();
      say({ text: 'ANSWER: The one on the corner.' });
      const running = runLoop(client, { url: ws.url, key: agent.key, stream });
      const { id } = await decideNext(ws, { decision: 'clarify', comment: 'Which café?' });
      await nextApproval(ws);
      expect(JSON.stringify(await ws.ok.get(`/firewall/approvals/${id}`))).toContain('"The one on the corner."');
      await decideNext(ws);

      expect(await running).toEqual({ ran: [PAY], text: '\nDone.' });
      expect(requests.map(({ body }) => JSON.stringify(body).includes('asks: Which café?'))).toEqual([
        false,
        true,
        false,
      ]);
      expect(JSON.stringify(requests[1].body.tool_choice)).toContain('none');
      expect(await eventsOf(ws, 'type=model_call')).toHaveLength(3);
    },
  );

  test('that the model cannot answer reaches the client, with the way to answer it', async () => {
    const { ws, agent, openai, say } = await setUp();
    say({ text: 'I do not know.' });
    const [{ error }] = await Promise.all([
      openai.chat.completions
        .stream(REQUEST)
        .finalMessage()
        .catch((failure) => failure),
      decideNext(ws, { decision: 'clarify', comment: 'Which café?' }),
    ]);
    expect(error).toMatchObject({ code: 'approval_pending', question: 'Which café?' });
    const [, path] = /to \/api\/v1\/firewall(\S+\/reply) /.exec(error.message);
    expect((await agent.post(path, { message: 'On the corner.' })).status).toBe(200);
    await decideNext(ws);
    expect((await openai.chat.completions.stream(REQUEST).finalMessage()).tool_calls).toHaveLength(1);
  });

  test('is in the reply for a key that does not wait', async () => {
    const { ws, openai } = await setUp({ on_hold: 'reply' });
    await openai.chat.completions.create(REQUEST);
    await decideNext(ws, { decision: 'clarify', comment: 'Which café?' });
    expect((await openai.chat.completions.create(REQUEST)).choices[0].message.content).toMatch(
      /Which café\?\nTo answer.*reply/,
    );
  });
});
