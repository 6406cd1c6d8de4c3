import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { httpClient, newWorkspace } from '@/test/harness';
import { PASSWORD } from '@/test/people';

const secretOf = ({ invitation_url }) => new URL(invitation_url).hash.slice(1);
const accept = (ws, invited) =>
  httpClient(ws.url).post('/api/invitations/accept', {
    secret: secretOf(invited),
    name: 'Newcomer',
    password: PASSWORD,
  });

test('an invitation works once, and only its newest link does', async () => {
  const ws = await newWorkspace();
  const email = `${randomUUID()}@example.com`;
  const invited = await ws.ok.post('/members', { email: ` ${email.toUpperCase()} `, role: 'developer' });
  expect(invited).toMatchObject({ email, status: 'invited', can_approve: false });
  expect((await ws.post('/members', { email })).status).toBe(409);

  const renewed = await ws.ok.post(`/members/${invited.id}/invitation`);
  expect((await accept(ws, invited)).status).toBe(404);
  const statuses = (await Promise.all([accept(ws, renewed), accept(ws, renewed)])).map(({ status }) => status);
  expect(statuses.filter((status) => status === 201)).toHaveLength(1);
  expect((await accept(ws, renewed)).status).toBe(404);
  expect(await ws.ok.get(`/members/${invited.id}`)).toMatchObject({
    status: 'active',
    name: 'Newcomer',
    role: 'developer',
  });
});

test('an existing account joins only by signing in, and only its own invitation', async () => {
  const [home, ws] = await Promise.all([newWorkspace(), newWorkspace()]);
  const person = await home.newMember('member');
  const invited = await ws.ok.post('/members', { email: person.email });
  const forAnother = await ws.ok.post('/members', { email: `${randomUUID()}@example.com`, role: 'owner' });
  const join = (invitation) =>
    person.browser.send('POST', '/api/account/invitations', { secret: secretOf(invitation) });

  expect((await accept(ws, invited)).status).toBe(409);
  expect((await join(forAnother)).status).toBe(403);
  expect((await join(invited)).body).toEqual({ workspace_id: ws.id });

  const open = (headers) => person.browser.send('GET', '/api/workspace', undefined, headers);
  expect((await open({ 'x-sluice-workspace': ws.id })).body.id).toBe(ws.id);
  expect((await open({})).status).toBe(400);
  expect((await person.get('/members', { 'x-sluice-workspace': ws.id })).status).toBe(404);
});

test('a lower role and a removal hold from the next request, for browser and token alike', async () => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  const both = async (path) => [
    (await admin.browser.send('GET', `/api/workspace${path}`)).status,
    (await admin.get(path)).status,
  ];
  expect(await both('/keys')).toEqual([200, 200]);
  await ws.ok.patch(`/members/${admin.id}`, { role: 'member' });
  expect(await both('/keys')).toEqual([403, 403]);
  await ws.ok.delete(`/members/${admin.id}`);
  expect(await both('/members')).toEqual([401, 401]);
});

test.each([
  ['removed', (ws, id) => ws.ok.delete(`/members/${id}`)],
  ['demoted', (ws, id) => ws.ok.patch(`/members/${id}`, { role: 'developer' })],
])('the links of an Admin who is %s stop working', async (_name, change) => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  const invite = (by) => by.ok.post('/members', { email: `${randomUUID()}@example.com`, role: 'admin' });
  const [theirs, owners] = [await invite(admin), await invite(ws)];
  await change(ws, admin.id);
  expect([(await accept(ws, theirs)).status, (await accept(ws, owners)).status]).toEqual([404, 201]);
  expect((await ws.ok.get(`/members/${theirs.id}`)).status).toBe('invitation_expired');
});

test('an Admin cannot make, change or remove an Owner', async () => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  const [owner] = (await ws.ok.get('/members')).items;
  const [ownersToken] = (await ws.ok.get('/tokens')).items;
  const invitedOwner = await ws.ok.post('/members', { email: 'second@example.com', role: 'owner' });
  const answers = await Promise.all([
    admin.post('/members', { email: 'third@example.com', role: 'owner' }),
    admin.patch(`/members/${admin.id}`, { role: 'owner' }),
    admin.patch(`/members/${owner.id}`, { role: 'member' }),
    admin.delete(`/members/${owner.id}`),
    admin.post(`/members/${invitedOwner.id}/invitation`),
    admin.delete(`/tokens/${ownersToken.id}`),
  ]);
  expect(answers.map(({ status }) => status)).toEqual(Array(6).fill(403));
});

test('a workspace keeps an Owner, even when two step down at once', async () => {
  const ws = await newWorkspace();
  const [first] = (await ws.ok.get('/members')).items;
  await ws.ok.post('/members', { email: 'not-yet@example.com', role: 'owner' });
  expect((await ws.delete(`/members/${first.id}`)).status).toBe(409);
  const second = await ws.newMember('owner');
  const answers = await Promise.all([
    ws.patch(`/members/${first.id}`, { role: 'admin' }),
    second.patch(`/members/${second.id}`, { role: 'admin' }),
  ]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
});
