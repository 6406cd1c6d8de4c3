import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { httpClient, newWorkspace, runCli, sharedServer } from '@/test/harness';
import { PASSWORD, signIn } from '@/test/people';

const NEW_PASSWORD = 'an entirely new one';
const secretOf = (url) => new URL(url).hash.slice(1);
const open = (path, url, fields) => httpClient(sharedServer().url).post(path, { secret: secretOf(url), ...fields });
const redeem = async (url) => (await open('/api/password-resets/redeem', url, { password: NEW_PASSWORD })).status;
const resetPath = ({ id }) => `/api/workspace/members/${id}/password_reset`;
const linkFor = async (admin, person) => (await admin.ok.post(resetPath(person))).reset_url;

async function join(ws, { email, browser }, role = 'member') {
  const { invitation_url } = await ws.ok.post('/members', { email, role });
  await browser.send('POST', '/api/account/invitations', { secret: secretOf(invitation_url) });
}

test('a link works once, ends the others, and signs the account out', async () => {
  const ws = await newWorkspace();
  const person = await ws.newMember('member');
  const [spare, link] = [await linkFor(ws, person), await linkFor(ws, person)];
  expect(await redeem(`${link}x`)).toBe(404);
  expect((await Promise.all([redeem(link), redeem(link)])).sort()).toEqual([204, 404]);
  expect([await redeem(link), await redeem(spare)]).toEqual([404, 404]);
  expect((await person.browser.send('GET', '/api/account')).status).toBe(401);
  await signIn(ws.url, person.email, NEW_PASSWORD);
  const { items } = await ws.ok.get('/firewall/audit?limit=2&weakens=true');
  expect(items.map(({ action }) => action)).toEqual(['reset_password', 'make_reset_link']);
});

test('a link opens nothing that its maker does not manage, when it is made or when it is used', async () => {
  const [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  const [admin, person] = await Promise.all([ws.newMember('admin'), ws.newMember('member')]);
  const inBrowser = () => admin.browser.send('POST', resetPath(person), {}, { 'x-sluice-workspace': ws.id });
  expect((await admin.post(resetPath(admin))).status).toBe(403);
  const early = await linkFor(admin, person);

  await ws.ok.patch(`/members/${person.id}`, { role: 'owner' });
  expect([await redeem(early), (await inBrowser()).status]).toEqual([403, 403]);
  await ws.ok.patch(`/members/${person.id}`, { role: 'member' });
  await join(other, person);
  expect([await redeem(early), (await inBrowser()).status]).toEqual([403, 403]);

  await join(other, admin, 'admin');
  expect((await admin.post(resetPath(person))).status).toBe(403);
  const { status, body } = await inBrowser();
  expect(status).toBe(200);
  await ws.ok.patch(`/members/${admin.id}`, { role: 'developer' });
  expect(await redeem(body.reset_url)).toBe(403);
});

test('an operator makes a link without the database, for an account in any workspaces', async () => {
  const [ws, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  const person = await ws.newMember('owner');
  await join(other, person);
  const env = { ...sharedServer().env, DATABASE_URL: undefined };
  const { stdout } = await runCli(['admin', 'reset-link', person.email], { env });
  expect(await redeem(stdout.trim())).toBe(204);
  await signIn(ws.url, person.email, NEW_PASSWORD);
  expect((await other.ok.get('/firewall/audit?limit=1')).items).toMatchObject([{ action: 'reset_password' }]);
});

test('an Admin cannot make the account of someone whom another workspace awaits, nor open it later', async () => {
  const [home, other] = await Promise.all([newWorkspace(), newWorkspace()]);
  const admin = await other.newMember('admin');
  const email = `${randomUUID()}@example.com`;
  const [first, second] = [await home.ok.post('/members', { email }), await admin.ok.post('/members', { email })];
  const accept = async ({ invitation_url }) =>
    (await open('/api/invitations/accept', invitation_url, { name: 'Name', password: PASSWORD })).status;
  expect([await accept(second), await accept(first), await accept(second)]).toEqual([409, 201, 409]);
  expect((await admin.post(resetPath(second))).status).toBe(409);
});

test('single sign-on cannot be required where there is none', async () => {
  expect((await (await newWorkspace()).patch('/sign_in', { sso_required: true })).status).toBe(409);
});
