// @both-databases: personal keys, group members and own holds are found by SQL of our own.
import { createHash, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { agentClient, httpClient, newWorkspace } from '@/test/harness';
import { scimClient } from '@/test/scim';

const OFF = { op: 'Replace', path: 'active', value: 'False' };
const ON = { op: 'replace', value: { active: true } };
const statusOf = async (agent) => (await agent.post('/evaluate', { tool_name: 'a' })).status;

async function setUp() {
  const ws = await newWorkspace();
  return { ws, scim: scimClient({ url: ws.url, token: (await ws.as('admin')).token }) };
}

test('a user is created, found, replaced and deleted', async () => {
  const { ws, scim } = await setUp();
  const emails = [{ primary: true, type: 'work', value: 'Kim.Lee@example.com' }];
  const user = await scim.addUser('KLee@corp.example.com', {
    emails,
    externalId: '00uAb',
    password: 'never kept',
    groups: [],
  });
  expect(user).toMatchObject({ userName: 'KLee@corp.example.com', active: true, meta: { resourceType: 'User' } });
  expect(user.password).toBeUndefined();
  expect(await ws.ok.get(`/members/${user.id}`)).toMatchObject({
    email: 'kim.lee@example.com',
    role: 'employee',
    status: 'provisioned',
  });
  for (const filter of [
    'userName eq "klee@CORP.example.com"',
    'externalId eq "00uAb"',
    'emails[type eq "work"].value eq "kim.lee@example.com"',
  ])
    expect(await scim.find('/Users', filter)).toMatchObject({ totalResults: 1, Resources: [{ id: user.id }] });
  expect(await scim.find('/Users', 'userName eq "nobody"')).toMatchObject({ totalResults: 0, Resources: [] });
  expect(await scim.ok.get('/Users?startIndex=2&count=1')).toMatchObject({
    totalResults: 2,
    startIndex: 2,
    Resources: [{ id: user.id }],
  });
  expect((await scim.post('/Users', { userName: 'klee@corp.example.com' })).body).toMatchObject({
    status: '409',
    scimType: 'uniqueness',
  });
  expect((await scim.get('/Users?filter=userName')).body).toMatchObject({ status: '400', scimType: 'invalidFilter' });

  const agent = await ws.newAgent({ user_id: 'kim.lee@example.com' });
  await scim.ok.put(`/Users/${user.id}`, { ...user, userName: 'kim@example.com', emails: [] });
  expect((await ws.ok.get(`/members/${user.id}`)).email).toBe('kim@example.com');
  expect((await scim.delete(`/Users/${user.id}`)).status).toBe(204);
  expect((await scim.get(`/Users/${user.id}`)).body.status).toBe('404');
  expect(await statusOf(agent)).toBe(401);
});

test.each(['removal', 'SCIM'])('leaving by %s ends keys, tokens and sign-ins, and flags service keys', async (way) => {
  const { ws, scim } = await setUp();
  const person = await ws.newMember('admin');
  const theirs = [
    await ws.newAgent({ user_id: person.email.toUpperCase() }),
    await ws.newAgent({ user_id: person.user_id }),
  ];
  const service = await person.ok.post('/keys', { name: 'Nightly', service_account: 'reports' });
  const flagged = async () => (await ws.ok.get('/access-review')).keys.map(({ id, needs_owner }) => [id, needs_owner]);
  expect((await flagged()).flat()).not.toContain(true);

  await (way === 'SCIM' ? scim.change(`/Users/${person.id}`, OFF) : ws.delete(`/members/${person.id}`));
  expect(await Promise.all(theirs.map(statusOf))).toEqual([401, 401]);
  expect((await person.get('/members')).status).toBe(401);
  expect((await person.browser.send('GET', '/api/account')).status).toBe(401);
  expect(await flagged()).toEqual([[service.id, true]]);
  expect((await ws.patch(`/keys/${service.id}`, { owner: person.email })).status).toBe(400);
  await ws.ok.patch(`/keys/${service.id}`, { owner: (await ws.ok.get('/members')).items[0].email });
  expect(await flagged()).toEqual([[service.id, false]]);
  if (way === 'removal') return;

  expect((await scim.change(`/Users/${person.id}`, { op: 'add', path: 'title', value: 'None' })).body.active).toBe(
    false,
  );
  expect((await scim.change(`/Users/${person.id}`, ON)).body.active).toBe(true);
  expect(await ws.ok.get(`/members/${person.id}`)).toMatchObject({ status: 'active', role: 'employee' });
  expect([await statusOf(theirs[0]), (await person.get('/own_keys')).status]).toEqual([401, 401]);
});

test('SCIM needs an Admin, spares the last Owner, and leaves another workspace’s account alone', async () => {
  const [{ ws, scim }, other] = await Promise.all([setUp(), newWorkspace()]);
  expect((await httpClient(ws.url).get('/scim/v2/Users')).body.status).toBe('401');
  expect((await (await ws.as('developer')).get('/scim/v2/Users')).status).toBe(403);
  const owner = `/Users/${(await ws.ok.get('/members')).items[0].id}`;
  expect((await scim.change(owner, OFF)).status).toBe(403);
  expect((await scimClient(ws).change(owner, OFF)).body.detail).toContain('only Owner');
  expect((await scimClient(ws).delete(owner)).status).toBe(400);

  const person = await other.newMember('member');
  const before = (await person.browser.send('GET', '/api/account')).body;
  const { id } = await scim.addUser(person.email, { displayName: 'Another', password: 'another long password' });
  await scim.change(`/Users/${id}`, { op: 'replace', path: 'userName', value: `${randomUUID()}@example.com` }, OFF);
  expect((await person.browser.send('GET', '/api/account')).body).toEqual(before);
  expect((await scim.change(`/Users/${person.id}`, OFF)).status).toBe(404);
});

test('a group gives a role, approval, tools and a template, until the person leaves it', async () => {
  const { ws, scim } = await setUp();
  const [person, outsider] = [await ws.newMember('employee'), await ws.newMember('member', { can_approve: true })];
  const named = await ws.ok.post('/groups', { name: 'finance team', role: 'developer', can_approve: true });
  const template = await ws.ok.post('/member_templates', { name: 'Pay', scopes: ['tool:*'], group_ids: [named.id] });
  await ws.ok.post('/firewall/tools', {
    tool_id: 'ledger.read',
    risk_tier: 'read_only',
    allowed_teams: ['Finance Team'],
  });
  await ws.ok.post('/firewall/tools', { tool_id: 'pay' });
  const approval = { approvers: ['group:Finance Team'] };
  await ws.ok.post('/firewall/rules', { label: 'Pay', verdict: 'pending_approval', tool_name_glob: 'pay', approval });
  const [agent, service] = [await ws.newAgent({ user_id: person.email }), await ws.newAgent()];
  const verifier = randomUUID();
  const login = {
    challenge: createHash('sha256').update(verifier).digest('hex'),
    template_id: template.id,
    device: 'Laptop',
  };
  expect((await person.post('/logins', login)).status).toBe(404);

  const group = await scim.addGroup('Finance Team', person.id, 'a-nested-group');
  expect(group).toMatchObject({ id: named.id, members: [{ value: person.id }] });
  expect(await ws.ok.get(`/groups/${group.id}`)).toMatchObject({ provisioned: true, member_count: 1 });
  expect(await ws.ok.get(`/members/${person.id}`)).toMatchObject({
    role: 'developer',
    can_approve: true,
    groups: ['Finance Team'],
  });
  expect((await ws.patch(`/members/${person.id}`, { role: 'member' })).status).toBe(409);
  expect((await agent.evaluate('ledger.read')).verdict).toBe('allow');
  expect((await service.evaluate('ledger.read', {}, { user_id: person.email })).verdict).toBe('deny');
  const decision = `/api/workspace/firewall/approvals/${(await service.evaluate('pay')).approval.id}/decision`;
  expect((await outsider.post(decision, { decision: 'approve' })).status).toBe(403);
  expect((await person.browser.send('POST', decision, { decision: 'approve' })).status).toBe(200);
  expect((await outsider.ok.get('/member_templates')).items).toEqual([]);
  await person.ok.post('/logins', login);
  const taken = agentClient(ws.url, (await httpClient(ws.url).ok.post('/api/v1/login', { verifier })).login.key);
  expect(await statusOf(taken)).toBe(200);

  await scim.change(`/Groups/${group.id}`, { op: 'Remove', path: 'members', value: [{ value: person.id }] });
  expect(await ws.ok.get(`/members/${person.id}`)).toMatchObject({ role: 'employee', can_approve: false, groups: [] });
  expect([await statusOf(taken), (await agent.evaluate('ledger.read')).verdict]).toEqual([401, 'deny']);
  expect((await scim.ok.get('/Groups?excludedAttributes=members')).Resources[0].members).toBeUndefined();
});

test('an Employee sees their own keys and holds, and nobody else’s', async () => {
  const ws = await newWorkspace();
  const person = await ws.newMember('employee');
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', approval_policy: 'always' });
  const [own, another] = [
    await ws.newAgent({ user_id: person.email }),
    await ws.newAgent({ user_id: 'b@example.com' }),
  ];
  const [held] = [await own.evaluate('pay'), await another.evaluate('pay')];
  expect((await person.ok.get('/own_holds')).items).toMatchObject([{ id: held.approval.id, state: 'pending' }]);
  expect((await person.ok.get('/own_keys')).items).toMatchObject([{ id: own.id }]);
  expect((await person.delete(`/own_keys/${another.id}`)).status).toBe(404);
  await person.ok.delete(`/own_keys/${own.id}`);
  expect(await statusOf(own)).toBe(401);
});

test('an Auditor’s token still changes nothing once its owner is demoted', async () => {
  const ws = await newWorkspace();
  const admin = await ws.newMember('admin');
  const { token } = await admin.ok.post('/tokens', { name: 'Collector', role: 'auditor' });
  await ws.ok.patch(`/members/${admin.id}`, { role: 'developer' });
  expect((await httpClient(ws.url, token).post('/api/workspace/tokens', { name: 'Another' })).status).toBe(403);
});
