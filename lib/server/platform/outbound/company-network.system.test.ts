// Only the proxy can reach a name under corp.test, so whatever arrives has come through it.
import fs from 'node:fs';
import { fetch, ProxyAgent } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { newAuthority, startProxy } from '@/test/company-network';
import { eventually, newWorkspace, OWNER, startServer } from '@/test/harness';
import { startIdentityProvider } from '@/test/identity-provider';
import { addServer, connect, said, startUpstream, tool } from '@/test/mcp';
import { startMockProvider } from '@/test/mock-provider/server';
import { runCli } from '@/test/own-server';
import { cookieClient } from '@/test/people';
import { freePort } from '@/test/free-port';

test('behind a TLS proxy, on a network with an outgoing proxy and its own authority', async () => {
  const [proxy, { caFile, front }, PORT] = await Promise.all([startProxy(), newAuthority(), freePort()]);
  const paths = [];
  const outside = await startMockProvider(({ path, protocol }) => {
    paths.push(path);
    return protocol ? { text: 'Hello.' } : { raw: { body: '' } };
  });
  const publicUrl = `https://sluice.corp.test:${await front(`http://127.0.0.1:${PORT}`)}`;
  const [upstream, signOn] = await Promise.all([startUpstream([tool('search')]), startIdentityProvider(publicUrl)]);
  onTestFinished(() => [outside, signOn].forEach(({ close }) => close()));
  const [outsidePort, mcpPort] = await Promise.all([front(outside.url), front(upstream.url)]);
  const network = { ...proxy.env, NODE_EXTRA_CA_CERTS: caFile };
  const server = await startServer({
    env: {
      ...network,
      ...signOn.env,
      PORT: String(PORT),
      SLUICE_PUBLIC_URL: publicUrl,
      SLUICE_TRUSTED_PROXIES: '127.0.0.1',
      // Listed, so that no test asks a name server.
      SLUICE_ALLOW_HOSTS: 'models.corp.test,mcp.corp.test,hooks.corp.test',
      OTEL_EXPORTER_OTLP_ENDPOINT: `https://spans.corp.test:${outsidePort}`,
      OTEL_BSP_SCHEDULE_DELAY: '100',
    },
  });
  const ws = await newWorkspace(server);
  const agent = await ws.newAgent();

  const base_url = `https://models.corp.test:${outsidePort}/v1`;
  await ws.ok.post('/providers', { name: 'Models', protocol: 'openai', base_url, api_key: 'mock' });
  for (const stream of [false, true]) {
    const asked = { model: 'm', stream, messages: [{ role: 'user', content: 'Hi' }] };
    expect(JSON.stringify(await agent.ok.post('/v1/chat/completions', asked))).toContain('Hello.');
  }
  await addServer(ws, 'crm', `https://mcp.corp.test:${mcpPort}/mcp`);
  expect(said(await (await connect(ws, agent)).call('crm_search'))).toBe('{}');
  const url = `${outside.url.replace('127.0.0.1', 'hooks.corp.test')}/webhook`;
  const channel = await ws.ok.post('/notifications/channels', { name: 'Hook', type: 'webhook', url, events: [] });
  await ws.ok.post(`/notifications/channels/${channel.id}/test`, {});
  await eventually(() => paths.includes('/webhook') && paths.includes('/v1/traces'));

  await ws.ok.post('/members', { email: 'new@example.com' });
  const browser = cookieClient(server.url);
  const callback = await signOn.logIn((await browser.submit('signin/sso')).body.url, 'new@example.com');
  await browser.send('GET', callback);
  expect((await browser.send('GET', '/api/account')).body.user.email).toBe('new@example.com');
  expect(proxy.asked.filter((origin) => origin === signOn.env.SLUICE_OIDC_ISSUER).length).toBeGreaterThanOrEqual(4);

  const input = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 's', tool_name: 'nope', tool_input: {} });
  const env = { ...network, SLUICE_API_KEY: agent.key, SLUICE_TOKEN: ws.token };
  const hook = (address, more = {}) =>
    runCli(['hook', 'claude-code', '--url', address], { env: { ...env, ...more }, input });
  const [judged, exported, untrusting] = await Promise.all([
    hook(publicUrl),
    runCli(['policy', 'export', '--url', publicUrl], { env }),
    hook(publicUrl, { NODE_EXTRA_CA_CERTS: '' }),
  ]);
  expect(judged.stdout).toContain('Sluice blocked this call');
  expect(exported).toMatchObject({ code: 0, stdout: expect.stringContaining('policies') });
  expect(untrusting).toMatchObject({ code: 2, stderr: expect.stringContaining('certificate') });
  expect((await hook(server.url)).stdout).toContain('Sluice blocked this call');
  expect(proxy.asked).not.toContain(server.url);

  // Every cookie is for TLS alone, and the session's cannot be planted by a sibling domain.
  const dispatcher = new ProxyAgent({ uri: proxy.url, requestTls: { ca: fs.readFileSync(caFile) } });
  const cookies = [];
  async function visit(page, form = undefined, origin = publicUrl) {
    const headers = { origin, cookie: cookies.map((line) => line.split(';')[0]).join('; ') };
    const sent = form && { method: 'POST', body: new URLSearchParams(form) };
    const answer = await fetch(publicUrl + page, { dispatcher, headers, redirect: 'manual', ...sent });
    cookies.push(...answer.headers.getSetCookie());
    return answer;
  }
  const form = { ...(await (await visit('/api/auth/csrf')).json()), email: OWNER.email, password: OWNER.password };
  expect((await visit('/api/auth/callback/password', form, 'https://other.corp.test')).status).toBe(403);
  expect((await visit('/api/auth/callback/password', form)).headers.get('location')).toBe(publicUrl);
  expect(cookies.filter((line) => !/^__(Host|Secure)-.*; HttpOnly; Secure; SameSite=Lax$/.test(line))).toEqual([]);
  const session = cookies.find((line) => line.startsWith('__Host-sluice_session='));
  expect(session).toMatch(/; Path=\/;/);
  expect((await (await visit('/api/account')).json()).user.email).toBe(OWNER.email);
  cookies.splice(0, Infinity, session.replace('__Host-', ''));
  expect((await visit('/api/account')).status).toBe(401);
});
