// @both-databases: a renewal must not keep the one connection of the embedded database while it waits for the issuer.
import { expect, onTestFinished, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { connect, ERAS, outcome, said, SERVERS, startUpstream } from '@/test/mcp';
import { addPerUserServer, startPerUserServer } from '@/test/mcp/per-user';
import { signIn } from '@/test/people';

const DESK = `${SERVERS}/desk`;
const FINISH = '/api/account/mcp_grants';

async function withDesk(options = {}, auth = (_desk): object => ({})) {
  const ws = await newWorkspace();
  const [desk, admin, ann] = await Promise.all([
    startPerUserServer(ws.url, options),
    ws.newMember('admin'),
    ws.newMember('member'),
  ]);
  onTestFinished(desk.close);
  await addPerUserServer(admin.browser, 'desk', desk, auth(desk));
  const clientFor = async (user_id?: string, connecting = {}) =>
    connect(ws, await ws.newAgent({ user_id }), { server: 'desk', ...connecting });
  const link = `${ws.url}/connections?server=desk&workspace=${ws.id}`;
  return { ws, desk, admin, ann, clientFor, link };
}

const whoami = async (client) => said(await client.call('whoami'));
const statusOf = async (person) => (await person.ok.get('/mcp_grants')).items[0].status;

test.each(ERAS)('each %s client calls as its key’s own person, until they disconnect or leave', async (era) => {
  const { ws, desk, admin, ann, clientFor, link } = await withDesk({ legacyOnly: era === 'legacy' });
  const claim = { era, headers: { 'x-sluice-user-id': admin.email } };
  const [anns, admins, service] = await Promise.all([
    clientFor(ann.email.toUpperCase(), { era }),
    clientFor(admin.user_id, { era }),
    clientFor(undefined, claim),
  ]);
  expect(await anns.names()).toEqual(['whoami']);
  const unconnected = await anns.call('whoami');
  expect(said(unconnected)).toContain(link);
  expect(outcome(unconnected)).toMatchObject({ outcome: 'failed', connect_url: link });
  expect(await whoami(service)).toContain("this key is no member's");
  expect(desk.upstream.calls).toEqual([]);

  await desk.connect(ann.browser, 'desk', 'ann');
  expect(await Promise.all([anns, admins, anns, admins].map(whoami))).toEqual(['ann', 'admin', 'ann', 'admin']);
  const _meta = { 'sluice/context': { user_id: admin.email } };
  expect(said(await anns.callTool({ name: 'whoami', _meta }))).toBe('ann');
  expect(desk.registrations).toBe(1);

  await desk.connect(ann.browser, 'desk', 'ann-at-home');
  expect(await whoami(anns)).toBe('ann-at-home');
  const accountsBySession = new Map();
  for (const headers of desk.upstream.headers.filter((sent) => sent.has('mcp-session-id'))) {
    const [session, account] = [headers.get('mcp-session-id'), await desk.accountOf(headers)];
    expect(accountsBySession.get(session) ?? account).toBe(account);
    accountsBySession.set(session, account);
  }

  await admin.ok.delete(`${DESK}/grant`);
  expect(await whoami(admins)).toContain(link);
  expect([await statusOf(admin), await statusOf(ann)]).toEqual(['not_connected', 'connected']);
  const sync = await admin.send('POST', `${DESK}/sync`);
  expect([sync.status, sync.body.error.message]).toEqual([409, expect.stringContaining(link)]);
  expect((await ws.ok.get(DESK)).health).toBe('healthy');

  const { length } = desk.upstream.calls;
  await ws.ok.delete(`/members/${ann.id}`);
  expect(await whoami(anns).catch(String)).toMatch(/no member's|revoked|401|Unauthorized/);
  expect(desk.upstream.calls).toHaveLength(length);
  const audit = JSON.stringify(await ws.ok.get('/firewall/audit'));
  expect(audit).toContain('"disconnect"');
  for (const token of desk.tokens) expect(audit).not.toContain(token);
});

test.each(ERAS)('a %s client that can open a URL is sent to connect, and its call goes on', async (era) => {
  const { desk, ann, clientFor, link } = await withDesk();
  const client = await clientFor(ann.email, { era, capabilities: { elicitation: { url: {} } } });
  client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
  expect(await whoami(client)).toContain(link);
  const asked = [];
  client.setRequestHandler('elicitation/create', ({ params }) => {
    asked.push(params);
    void desk.connect(ann.browser, 'desk', 'ann');
    return { action: 'accept' };
  });
  expect([await whoami(client), await whoami(client)]).toEqual(['ann', 'ann']);
  expect(asked).toMatchObject([{ mode: 'url', url: link }]);
});

test('racing calls refresh once, an outage ends nothing, and a dead grant says where to connect', async () => {
  const { desk, ann, clientFor, link } = await withDesk();
  await desk.connect(ann.browser, 'desk', 'ann');
  const clients = await Promise.all([clientFor(ann.email), clientFor(ann.email, { era: 'modern' })]);
  const race = () => Promise.all([...clients, ...clients, ...clients].map(whoami));
  for (const refreshes of [1, 2]) {
    await desk.forget('AccessToken');
    expect(await race()).toEqual(Array(6).fill('ann'));
    expect(desk.refreshes).toBe(refreshes);
  }

  await desk.forget('AccessToken');
  desk.isIssuerDown = true;
  expect(await whoami(clients[0])).toContain('could not be renewed');
  desk.isIssuerDown = false;
  expect(await whoami(clients[0])).toBe('ann');

  await Promise.all([desk.forget('AccessToken'), desk.forget('RefreshToken')]);
  for (const answer of await race()) expect(answer).toContain(`has ended. Connect again at ${link}`);
  expect(await statusOf(ann)).toBe('ended');
  await desk.connect(ann.browser, 'desk', 'ann');
  expect(await whoami(clients[0])).toBe('ann');
});

test('only the browser that began can finish, once, and only from the right issuer', async () => {
  const { ws, desk, admin, ann } = await withDesk();
  const returned = await desk.authorize(ann.browser, 'desk', 'ann');
  const finish = async (browser, body = returned) => (await browser.send('POST', FINISH, body)).status;
  expect([await finish(admin.browser), await finish(await signIn(ws.url, ann.email))]).toEqual([404, 404]);
  expect([await finish(ann.browser), await finish(ann.browser)]).toEqual([201, 404]);

  const again = () => desk.authorize(ann.browser, 'desk', 'ann');
  expect(await finish(ann.browser, { ...(await again()), iss: desk.url })).toBe(502);
  expect(await finish(ann.browser, { state: (await again()).state, error: 'access_denied' })).toBe(422);
  expect((await ann.send('POST', `${DESK}/grant`)).status).toBe(403);
  expect(await statusOf(ann)).toBe('connected');
});

test('a given client works without `resource`, and grants outlast a new secret but not a move', async () => {
  const given = ({ client }) => ({ type: 'oauth_per_user', ...client, send_resource: false });
  const { ws, desk, admin, clientFor } = await withDesk({ registers: false, refusesResource: true }, given);
  const client = await clientFor(admin.email);
  await desk.forget('AccessToken');
  await ws.ok.patch(DESK, { auth: { ...given(desk), client_secret: 'mistyped' } });
  expect(await whoami(client)).toContain('invalid_client');
  await ws.ok.patch(DESK, { auth: given(desk) });
  expect(await whoami(client)).toBe('admin');

  const elsewhere = await startUpstream([]);
  await ws.ok.patch(DESK, { url: elsewhere.url, auth: given(desk) });
  expect(await whoami(client)).toContain('/connections');
  expect([await statusOf(admin), elsewhere.headers]).toEqual(['not_connected', []]);

  await ws.ok.patch(DESK, { url: desk.url, auth: { type: 'oauth_per_user' } });
  await expect(desk.connect(admin.browser, 'desk', 'admin')).rejects.toThrow('does not register clients');
});
