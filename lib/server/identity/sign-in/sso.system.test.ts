import path from 'node:path';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { freePort } from '@/test/free-port';
import { httpClient, newWorkspace } from '@/test/harness';
import { startIdentityProvider } from '@/test/identity-provider';
import { cookieClient, signIn } from '@/test/people';
import { createStorage, spawnServer } from '@/test/server-process';

let provider, storage, server;

beforeAll(async () => {
  const { cli, database, clusterUrl } = inject('setup');
  const PORT = String(await freePort());
  provider = await startIdentityProvider(`http://127.0.0.1:${PORT}`, 'ES256');
  storage = await createStorage(database, clusterUrl);
  const groups = { SLUICE_OIDC_SCOPES: 'groups', SLUICE_OIDC_GROUPS_CLAIM: 'groups' };
  const env = { PORT, ...storage.env, ...provider.env, ...groups };
  server = await spawnServer(cli, env, path.join(storage.folder, 'server.log'));
}, 120_000);

afterAll(async () => {
  provider.close();
  await server.stop('SIGKILL');
  await storage.remove();
});

const callbackFor = async (browser, email) =>
  provider.logIn((await browser.submit('signin/sso', { callbackUrl: '/keys' })).body.url, email);

async function signOn(email, browser = cookieClient(server.url)) {
  const { headers } = await browser.send('GET', await callbackFor(browser, email));
  const account = (await browser.send('GET', '/api/account')).body;
  return { landed: headers.get('location').replace(server.url, ''), account, browser };
}

const reach = async ({ browser }) => (await browser.send('GET', '/api/workspace')).status;

test('single sign-on admits invited people whose email is verified', async () => {
  const ws = await newWorkspace(server);
  const turnedAway = (error) => ({ landed: `/sign-in?error=${error}`, account: { error: { code: 'unauthorized' } } });
  expect(await signOn('new@example.com')).toMatchObject(turnedAway('not_invited'));
  for (const email of ['unverified@example.com', 'unmarked@example.com']) {
    await ws.ok.post('/members', { email });
    expect(await signOn(email)).toMatchObject(turnedAway('unverified_email'));
  }

  const invited = await ws.ok.post('/members', { email: 'new@example.com', role: 'developer' });
  const first = await signOn('new@example.com');
  expect(first).toMatchObject({
    landed: '/keys',
    account: {
      user: { name: 'From the provider', has_password: false },
      workspaces: [{ id: ws.id, role: 'developer' }],
    },
  });
  await ws.ok.delete(`/members/${invited.id}`);
  expect((await signOn('new@example.com')).account).toEqual({ user: first.account.user, workspaces: [] });
});

test('an email that is only in the ID token is enough', async () => {
  const email = 'id-token@example.com';
  await (await newWorkspace(server)).ok.post('/members', { email });
  expect((await signOn(email)).account.user).toMatchObject({ email, name: 'From the provider' });
});

test('an account with a password is linked only while it is signed in, and only to its own email', async () => {
  const ws = await newWorkspace(server);
  const { id, email, browser } = await ws.newMember('member');
  const { reset_url } = await ws.ok.post(`/members/${id}/password_reset`);
  expect((await signOn(email)).landed).toBe('/sign-in?error=not_linked');

  const stillUnlinked = (error) => ({
    landed: `/sign-in?error=${error}`,
    account: { user: { email, has_sso: false } },
  });
  await ws.ok.post('/members', { email: 'other@example.com' });
  expect(await signOn('stranger@example.com', browser)).toMatchObject(stillUnlinked('other_email'));
  expect(await signOn('other@example.com', browser)).toMatchObject(stillUnlinked('other_email'));
  await signOn('other@example.com');
  expect(await signOn('other@example.com', browser)).toMatchObject(stillUnlinked('linked_elsewhere'));

  await signOn(email, browser);
  expect((await signOn(email)).account.user).toMatchObject({ email, has_password: true, has_sso: true });
  const secret = new URL(reset_url).hash.slice(1);
  expect((await httpClient(server.url).post('/api/password-resets/read', { secret })).status).toBe(403);
});

test('a callback is good only in the browser that began it', async () => {
  await (await newWorkspace(server)).ok.post('/members', { email: 'begun@example.com' });
  const other = cookieClient(server.url);
  await other.submit('signin/sso');
  await other.send('GET', await callbackFor(cookieClient(server.url), 'begun@example.com'));
  expect((await other.send('GET', '/api/account')).status).toBe(401);
});

test('requiring single sign-on binds the sessions that exist, and an Owner has a way back in', async () => {
  const ws = await newWorkspace(server);
  const [owner, admin] = await Promise.all([ws.newMember('owner'), ws.newMember('admin')]);
  const { invitation_url } = await ws.ok.post('/members', { email: 'late@example.com' });
  expect((await admin.patch('/sign_in', { sso_required: true })).status).toBe(403);
  await ws.ok.patch('/sign_in', { sso_required: true });
  expect([await reach(owner), await reach(admin), (await admin.get('/members')).status]).toEqual([403, 403, 200]);
  const newcomer = { secret: new URL(invitation_url).hash.slice(1), name: 'Late', password: admin.password };
  expect((await httpClient(server.url).post('/api/invitations/accept', newcomer)).status).toBe(403);

  expect(await reach(await signOn(admin.email, admin.browser))).toBe(200);
  const byPassword = { browser: await signIn(server.url, admin.email) };
  expect(await reach(byPassword)).toBe(403);

  const allow = ({ browser }) => browser.send('POST', '/api/account/allow-passwords', { workspace_id: ws.id });
  expect([(await allow(byPassword)).status, (await allow(owner)).status]).toEqual([403, 204]);
  expect(await reach(owner)).toBe(200);
  expect((await ws.ok.get('/firewall/audit?limit=1&weakens=true')).items).toMatchObject([
    { actor: { email: owner.email }, after: { sso_required: false } },
  ]);
});

test('a provisioned person needs no link, with an account or without, and the claim gives and takes a role', async () => {
  const [ws, later] = await Promise.all([newWorkspace(server), newWorkspace(server)]);
  const email = 'provisioned@example.com';
  const provision = (into) =>
    into.ok.post('/scim/v2/Users', { schemas: ['urn:ietf:params:scim:schemas:core:2.0:User'], userName: email });
  const roles = async () => (await signOn(email)).account.workspaces.map(({ role }) => role);
  await provision(httpClient(server.url, ws.token));
  await ws.ok.post('/groups', { name: 'Platform', role: 'developer' });
  provider.groups.set(email, ['platform']);
  expect(await roles()).toEqual(['developer']);

  await provision(httpClient(server.url, later.token));
  provider.groups.delete(email);
  expect(await roles()).toEqual(['employee', 'employee']);
});
