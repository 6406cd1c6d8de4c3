import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/contracts/limits';
import { newWorkspace } from '@/test/harness';
import { renderTurn } from '@/test/mock-provider/replies';
import { clientsFor, newRelay, PROVIDER_KEY } from '@/test/relay';

const asked = { model: 'house-1', messages: [{ role: 'user', content: 'Hi' }] };
const CODINGS = Object.entries({ gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync });

async function post({ ws, agent }, path, encoding, body) {
  const headers = { authorization: `Bearer ${agent.key}`, 'content-encoding': encoding };
  const response = await fetch(ws.url + path, { method: 'POST', headers, body });
  return { status: response.status, ...(await response.json()) };
}

test('a compressed request is read, within the limit of its route', async () => {
  const relay = await newRelay();
  const chat = (encoding, body) => post(relay, '/v1/chat/completions', encoding, body);
  for (const [encoding, compress] of CODINGS) {
    expect((await chat(encoding, compress(JSON.stringify(asked)))).choices[0].message.content).toBe('Done.');
    expect((await chat(encoding, JSON.stringify(asked))).error.message).toContain(`is not complete ${encoding} data`);
  }
  expect((await chat('gzip', gzipSync(JSON.stringify(asked)).subarray(0, 30))).status).toBe(400);
  expect(await chat('zstd', '{}')).toMatchObject({ status: 415, error: { message: expect.stringContaining('gzip') } });
  expect(relay.requests).toHaveLength(CODINGS.length);

  const evaluate = (text) => post(relay, '/api/v1/firewall/evaluate', 'gzip', gzipSync(text));
  expect((await evaluate('{"tool_name": "lookup"}')).allowed).toBe(true);
  expect(await evaluate(' '.repeat(LIMITS.bodyBytes + 1))).toMatchObject({
    status: 413,
    error: { message: expect.stringContaining('4 MiB once inflated') },
  });
});

test('an import may be compressed', async () => {
  const ws = await newWorkspace();
  const line = JSON.stringify({
    tool_name: 'lookup',
    at: new Date(Date.now() - 60_000).toISOString(),
    key_name: 'old',
  });
  const headers = { 'content-type': 'application/x-ndjson', 'content-encoding': 'gzip' };
  expect((await ws.ok.post('/firewall/import', gzipSync(`${line}\n`.repeat(3)), headers)).imported).toBe(3);
  expect((await ws.post('/firewall/import', line, headers)).body.error.message).toContain('is not complete gzip data');
});

test('a provider may compress unasked, and its key is still masked', async () => {
  const { openai, say } = await newRelay();
  const reply = renderTurn('chat', { text: 'Hello.', calls: [{ name: 'lookup', arguments: { q: 1 } }] });
  for (const [encoding, compress] of CODINGS) {
    const headers = { 'content-encoding': encoding };
    say(
      { raw: { headers, body: compress(JSON.stringify(reply.body)) } },
      {
        raw: { headers: { ...headers, 'content-type': 'text/event-stream' }, body: compress(reply.frames().join('')) },
      },
      { raw: { headers, status: 400, body: compress(JSON.stringify({ error: { message: `No ${PROVIDER_KEY}.` } })) } },
      { raw: { headers, body: 'not compressed' } },
    );
    const whole = await openai.chat.completions.create(asked);
    for (const { choices } of [whole, await openai.chat.completions.stream(asked).finalChatCompletion()])
      expect(choices[0].message).toMatchObject({ content: 'Hello.', tool_calls: [{ function: { name: 'lookup' } }] });
    await expect(openai.chat.completions.create(asked)).rejects.toThrow('400 No [redacted].');
    await expect(openai.chat.completions.create(asked)).rejects.toMatchObject({ code: 'provider_reply_broken' });
  }
});

test('an error in a list keeps its message', async () => {
  const { openai, say } = await newRelay();
  const body = [{ error: { code: 400, message: 'Unknown name "store".' } }];
  const event = { headers: { 'content-type': 'text/event-stream' }, body: `data: ${JSON.stringify(body)}\n\n` };
  for (const raw of [{ status: 400, body }, { body }, event]) {
    say({ raw });
    await expect(openai.chat.completions.create(asked)).rejects.toThrow('Unknown name "store".');
  }
});

test('organisation, project and workspace headers pass, and a provider’s own outrank them', async () => {
  const secret = 'gateway-secret-0123456789';
  const headers = { 'X-Gateway-Key': secret, 'OpenAI-Project': 'proj_admin' };
  const { ws, agent, providers, say, requests, mock } = await newRelay({ provider: { headers } });
  const defaultHeaders = {
    'openai-organization': 'org_1',
    'openai-project': 'proj_1',
    'anthropic-workspace-id': 'wrk_1',
  };
  const { openai, anthropic } = clientsFor(ws.url, agent.key, { defaultHeaders });
  say({ text: `It is ${secret}.` }, {}, { raw: { status: 403, body: { error: { message: 'Not proj_admin.' } } } });
  expect((await openai.chat.completions.create(asked)).choices[0].message.content).toBe('It is [redacted].');
  await anthropic.messages.create({ ...asked, max_tokens: 10 });
  await expect(openai.chat.completions.create(asked)).rejects.toThrow('Not [redacted].');
  expect(requests.slice(0, 2)).toMatchObject([
    { headers: { 'openai-organization': 'org_1', 'openai-project': 'proj_admin', 'x-gateway-key': secret } },
    { headers: { 'anthropic-workspace-id': 'wrk_1' } },
  ]);

  const path = `/providers/${providers.openai.id}`;
  expect(providers.openai.headers).toEqual({ 'X-Gateway-Key': '…', 'OpenAI-Project': '…' });
  await ws.ok.patch(path, { headers: { 'x-gateway-key': '…', 'X-Team': 'billing' } });
  await openai.chat.completions.create(asked);
  expect(requests.at(-1).headers).toMatchObject({
    'x-gateway-key': secret,
    'x-team': 'billing',
    'openai-project': 'proj_1',
  });
  expect(JSON.stringify([await ws.ok.get('/providers'), await ws.ok.get('/firewall/audit')])).not.toContain(secret);

  const moved = { base_url: mock.url.replace('http:', 'https:'), api_key: '' };
  const refused = [
    moved,
    { ...moved, headers: { 'X-Team': '…' } },
    { headers: { Host: 'other' } },
    { headers: { 'X-Team': 'a\r\nX-Other: b' } },
    { headers: { 'X Team': 'a' } },
    { headers: { 'X-Team': 'a', 'x-team': 'b' } },
  ];
  for (const changes of refused) expect((await ws.patch(path, changes)).body.error.message).toMatch(/^headers/);
});
