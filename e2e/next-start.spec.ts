import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { auth, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test } from '@playwright/test';
import OpenAI from 'openai';
import { freePort } from '../test/free-port';
import { httpClient } from '../test/http-client';
import { desktopClient } from '../test/mcp/desktop-client';
import { serveOnLoopback } from '../test/mcp/loopback';
import { startUpstream, tool } from '../test/mcp/upstream';
import { bedrockAnswer } from '../test/mock-provider/bedrock';
import { geminiAnswer } from '../test/mock-provider/gemini';
import { startMockProvider } from '../test/mock-provider/server';
import { cookieClient } from '../test/people';
import { createStorage, isolatedEnv, OWNER } from '../test/server-process';
import { createWorkspace } from '../test/workspace';
import { serveConsole } from './serve-console';

const METRICS_TOKEN = 'metrics-token-0123456789abcdef';

test('plain `next start` serves the whole product', async ({ page }) => {
  const cleanups: (() => unknown)[] = [];
  try {
    const storage = await createStorage('embedded', '');
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const next = spawn(
      process.execPath,
      ['node_modules/next/dist/bin/next', 'start', '-H', '127.0.0.1', '-p', `${port}`],
      {
        env: isolatedEnv({
          ...storage.env,
          SLUICE_ADMIN_EMAIL: OWNER.email,
          SLUICE_ADMIN_PASSWORD: OWNER.password,
          SLUICE_ADMIN_TOKEN: OWNER.token,
          SLUICE_ALLOW_HOSTS: '127.0.0.1',
          SLUICE_METRICS_TOKEN: METRICS_TOKEN,
          SLUICE_SHUTDOWN_SECONDS: '1',
          NEXT_TELEMETRY_DISABLED: '1',
        }),
        stdio: ['ignore', 'pipe', 'inherit'],
      },
    );
    let log = '';
    next.stdout.on('data', (lines) => (log += lines));
    const exited = once(next, 'exit');
    cleanups.push(storage.remove, () => next.kill('SIGKILL') && exited);
    await expect
      .poll(() => fetch(`${url}/api/health`).then(({ status }) => status, String), { timeout: 120_000 })
      .toBe(200);
    const ws = await createWorkspace(url);
    const agent = await ws.newAgent();

    await test.step('pages, with their headers, and signing in', async () => {
      const headers = (await page.goto(`${url}/sign-in`))!.headers();
      expect(headers['content-security-policy']).toMatch(/script-src 'nonce-[^;]*'strict-dynamic'/);
      expect(headers['x-frame-options']).toBe('DENY');
      await page.getByLabel('Email').fill(OWNER.email);
      await page.getByLabel('Password').fill(OWNER.password);
      await page.getByRole('button', { name: 'Sign in', exact: true }).click();
      await expect(page.getByRole('button', { name: /^Workspace: / })).toBeVisible();
      expect(await (await fetch(`${url}/robots.txt`)).text()).toContain('Disallow: /');
    });

    await test.step('wrong passwords count against the real address, whatever the caller claims', async () => {
      const liar = cookieClient(url, { 'x-forwarded-for': '203.0.113.9' });
      await liar.submit('callback/password', { email: OWNER.email, password: 'not the password' });
      await expect.poll(() => log).toMatch(/"address":"127\.0\.0\.1".*wrong password/);
    });

    await test.step('the agent API, and a background job that reports its hold', async () => {
      const heard: string[] = [];
      const webhook = await serveOnLoopback(async (sent) => (heard.push(await sent.text()), new Response()));
      cleanups.push(webhook.close);
      await ws.ok.post('/notifications/channels', { name: 'Hook', type: 'webhook', url: webhook.origin });
      await ws.ok.post('/firewall/tools', { tool_id: 'pay', risk_tier: 'financial' });
      expect((await agent.evaluate('pay')).verdict).toBe('pending_approval');
      await expect.poll(() => heard.join()).toContain('"tool_name":"pay"');
      expect((await agent.post('/evaluate', { tool_name: 'x'.repeat(5 << 20) })).status).toBe(413);
    });

    await test.step('the relay streams, and takes a request larger than Next would buffer', async () => {
      let resume!: (value?: unknown) => void;
      const pause = { until: new Promise((resolve) => (resume = resolve)), before: 'wipe' };
      const turns = [{ text: 'On it.', calls: [{ name: 'wipe', arguments: {} }], pause }];
      const mock = await startMockProvider(({ body }) => turns.shift() ?? { text: body.messages.at(-1).content });
      cleanups.push(mock.close);
      await ws.ok.post('/providers', { name: 'Mock', protocol: 'openai', base_url: `${mock.url}/v1` });
      const stream = await new OpenAI({ baseURL: `${url}/v1`, apiKey: agent.key }).chat.completions.create({
        model: 'house-1',
        messages: [{ role: 'assistant', content: 'word '.repeat(2_200_000) }],
        stream: true,
      });
      let text = '';
      for await (const { choices } of stream) {
        text += choices[0]?.delta.content ?? '';
        if (text) resume();
      }
      expect(text).toMatch(/^On it\.\s*Sluice blocked the call to wipe/);
    });

    await test.step('the clouds’ routes, with a compressed request and a binary stream', async () => {
      const turn = { calls: [{ name: 'wipe', arguments: {} }] };
      const answers = [geminiAnswer, bedrockAnswer];
      const mock = await startMockProvider((request) => answers.shift()!(request, turn));
      cleanups.push(mock.close);
      const { key } = await ws.newAgent({ on_deny: 'reply' });
      const asked = {
        gemini: ['/v1beta/models/house-1:streamGenerateContent', { contents: [] }],
        bedrock: ['/model/arn%3Aaws%3Aprofile%2Fhouse-1/converse-stream', { messages: [] }],
      };
      for (const [protocol, [path, body]] of Object.entries(asked)) {
        await ws.ok.post('/providers', { name: protocol, protocol, base_url: mock.url });
        const answer = await httpClient(url, key).post(path, gzipSync(JSON.stringify(body)), {
          'content-encoding': 'gzip',
        });
        expect(JSON.stringify(answer.body)).toContain('Sluice blocked the call to wipe');
      }
      expect((await httpClient(url, key).get('/openai/files')).body.error.code).toBe('not_inspectable');
    });

    await test.step('MCP', async () => {
      const upstream = await startUpstream([tool('get_note')]);
      const client = new Client({ name: 'test', version: '1' });
      cleanups.push(upstream.close, () => client.close());
      await ws.ok.post('/firewall/mcp_servers', { name: 'notes', url: upstream.url, owner_team: 'Platform' });
      await ws.ok.post('/firewall/mcp_servers/notes/sync');
      await ws.ok.post('/firewall/mcp_servers/notes/approve', { tools: 'all' });
      const requestInit = { headers: { authorization: `Bearer ${agent.key}` } };
      await client.connect(
        new StreamableHTTPClientTransport(new URL(`${url}/api/v1/firewall/mcp/notes`), { requestInit }),
      );
      expect((await client.callTool({ name: 'get_note', arguments: { id: 7 } })).content).toMatchObject([
        { text: '{"id":7}' },
      ]);
    });

    await test.step('an MCP client signs its user in', async () => {
      const app = await serveOnLoopback(async () => new Response('Back in the app'));
      cleanups.push(app.close);
      const desktop = { ...desktopClient(), redirectUrl: `${app.origin}/callback` };
      const serverUrl = `${url}/api/v1/firewall/mcp`;
      await auth(desktop, { serverUrl });
      await page.goto(String(desktop.kept.authorizationUrl));
      await page.getByRole('button', { name: 'Allow' }).click();
      await expect(page.getByText('Back in the app')).toBeVisible();
      const { code: authorizationCode, iss } = Object.fromEntries(new URL(page.url()).searchParams);
      expect(await auth(desktop, { serverUrl, authorizationCode, iss })).toBe('AUTHORIZED');
    });

    await test.step('signing keys and metrics', async () => {
      expect((await httpClient(url).ok.get('/.well-known/jwks.json')).keys).toHaveLength(1);
      const metrics = await fetch(`${url}/api/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
      expect(await metrics.text()).toMatch(/sluice_decisions_total\{.*verdict="pending_approval".*\} 1/);
    });

    next.kill('SIGTERM');
    expect(await exited).toEqual([0, null]);
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
});

test('behind its own front, Next serves pages and starts no second Sluice', async () => {
  const server = await serveConsole({ SLUICE_PUBLIC_URL: 'https://sluice.example.com' });
  try {
    const { status, headers } = await fetch(`${server.url}/sign-in`);
    expect([status, headers.get('strict-transport-security')]).toEqual([200, 'max-age=31536000']);
    expect(server.logs().match(/"msg":"ready"/g)).toHaveLength(1);
  } finally {
    await server.remove();
  }
});
