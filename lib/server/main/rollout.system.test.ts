import { UnauthorizedError } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '@/test/free-port';
import { eventually, httpClient, newWorkspace, startServer } from '@/test/harness';
import { startIdentityProvider } from '@/test/identity-provider';
import { addRule, outcome, said, tool } from '@/test/mcp';
import { addPerUserServer, startPerUserServer } from '@/test/mcp/per-user';
import { signInClient } from '@/test/mcp/sign-in';
import { startMockSiem } from '@/test/mock-siem';
import { cookieClient } from '@/test/people';
import { scimClient } from '@/test/scim';

const EMAIL = 'employee@example.com';

test('a person is provisioned, works through MCP, is investigated, and leaves', async () => {
  const PORT = String(await freePort());
  const url = `http://127.0.0.1:${PORT}`;
  const [provider, desk, siem] = await Promise.all([
    startIdentityProvider(url),
    startPerUserServer(url, { tools: [tool('whoami'), tool('export_tickets')] }),
    startMockSiem(),
  ]);
  for (const { close } of [provider, desk, siem]) onTestFinished(close);
  const server = await startServer({ env: { PORT, ...provider.env } });
  const ws = await newWorkspace(server);
  const admin = await ws.newMember('admin');
  await addPerUserServer(admin.browser, 'desk', desk);
  await addRule(ws, 'desk.export_tickets', 'deny');
  const stream = await ws.ok.post('/streams', siem.stream({ events: 'denials_and_holds' }));

  // Provisioned, with a key template that only their group has.
  const scim = scimClient({ url, token: admin.token });
  const { id } = await scim.addUser(EMAIL);
  const group = await scim.addGroup('Support', id);
  await ws.ok.post('/member_templates', { name: 'Support', scopes: ['tool:desk.*'], group_ids: [group.id] });

  // Signed in from the official client, and calling under their own grant.
  async function signOn() {
    const browser = cookieClient(url);
    await browser.send('GET', await provider.logIn((await browser.submit('signin/sso')).body.url, EMAIL));
    return browser;
  }
  const browser = await signOn();
  const { token } = (await browser.send('POST', '/api/workspace/tokens', { name: 'Own' })).body;
  const own = httpClient(url, token, '/api/workspace');
  expect((await own.get('/firewall/rules')).status).toBe(403);
  const client = await signInClient(server, browser, { server: 'desk', era: 'modern' });
  await desk.connect(browser, 'desk', 'their-desk-account');
  expect(said(await client.call('whoami'))).toBe('their-desk-account');
  const laptop = await ws.newAgent({ user_id: EMAIL });

  // A denial reaches the SIEM, though Sluice dies before it could be sent.
  siem.goDown();
  const denial = outcome(await client.call('export_tickets', { queue: 'acquisition-talks' }));
  expect(denial).toMatchObject({ outcome: 'denied', reason_code: 'rule' });
  await server.stop('SIGKILL');
  expect(siem.events).toEqual([]);
  siem.comeUp();
  await server.restart();
  const event = await siem.received(denial.decision_id);
  expect(event).toMatchObject({ person: EMAIL, tool_name: 'desk.export_tickets', verdict: 'deny' });
  expect(said(await client.call('whoami'))).toBe('their-desk-account');

  // An Auditor finds it by its argument.
  const auditor = await ws.as('auditor');
  const found = await auditor.ok.get('/firewall/events?q=acquisition-talks');
  expect(found.items).toMatchObject([{ id: denial.decision_id, user_id: EMAIL }]);
  await eventually(async () => expect((await auditor.ok.get(`/streams/${stream.id}`)).lag).toBe(0));

  // Deprovisioned, and refused everywhere.
  const calls = desk.upstream.calls.length;
  await scim.change(`/Users/${id}`, { op: 'Replace', path: 'active', value: 'False' });
  await expect(client.call('whoami')).rejects.toThrow(UnauthorizedError);
  expect(desk.upstream.calls).toHaveLength(calls);
  expect((await laptop.post('/evaluate', { tool_name: 'desk.whoami' })).status).toBe(401);
  expect((await own.get('/own_keys')).status).toBe(401);
  expect((await browser.send('GET', '/api/account')).status).toBe(401);
  expect((await (await signOn()).send('GET', '/api/workspace/own_keys')).status).toBe(404);

  // Coming back brings no old key, sign-in or grant.
  await scim.change(`/Users/${id}`, { op: 'replace', value: { active: true } });
  const returned = await signOn();
  const listed = async (path) => (await returned.send('GET', `/api/workspace/${path}`)).body.items;
  expect([await listed('own_keys'), await listed('mcp_sign_ins')]).toEqual([[], []]);
  expect(await listed('mcp_grants')).toMatchObject([{ status: 'not_connected' }]);
});
