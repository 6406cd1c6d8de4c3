// @both-databases: a member's names are gathered by SQL of our own.
import { expect, test } from 'vitest';
import { newWorkspace } from '@/test/harness';
import { scimClient } from '@/test/scim';

/** An approver with a key in each of their names: a former userName, the present one, their email and their user id. */
async function personOfManyNames() {
  const ws = await newWorkspace();
  const person = await ws.newMember('member', { can_approve: true });
  const rename = (value) => scimClient(ws).change(`/Users/${person.id}`, { op: 'replace', path: 'userName', value });
  await rename('kpark');
  const former = await ws.newAgent({ user_id: 'KPark' });
  await rename('klee');
  const others = await Promise.all(['KLee', person.email, person.user_id].map((user_id) => ws.newAgent({ user_id })));
  return { ws, person, agents: [former, ...others], stranger: await ws.newAgent({ user_id: 'another' }) };
}

test('nobody approves a call that was requested in any of their names', async () => {
  const { ws, person, agents, stranger } = await personOfManyNames();
  await ws.ok.post('/firewall/tools', { tool_id: 'pay', approval_policy: 'always' });
  const approve = async (agent) => {
    const path = `/firewall/approvals/${(await agent.evaluate('pay')).approval.id}`;
    const isOffered = (await person.ok.get(path)).cannot_approve === null;
    return [isOffered, (await person.post(`${path}/decision`, { decision: 'approve' })).status];
  };
  expect(await Promise.all([...agents, stranger].map(approve))).toEqual([
    ...agents.map(() => [false, 403]),
    [true, 200],
  ]);
});

test('freezing a person by one name stops their keys in every other', async () => {
  const { ws, agents, stranger } = await personOfManyNames();
  await ws.ok.post('/firewall/tools', { tool_id: 'look', risk_tier: 'read_only' });
  await ws.ok.post('/firewall/freezes', { target: 'user', target_id: 'KLee', reason: 'Lost laptop' });
  const verdicts = await Promise.all(
    [...agents, stranger].map(async (agent) => (await agent.evaluate('look')).verdict),
  );
  expect(verdicts).toEqual(['deny', 'deny', 'deny', 'deny', 'allow']);
  expect((await ws.ok.get('/keys')).items.filter(({ frozen }) => frozen)).toHaveLength(agents.length);
});

test('a key that is tied to a member, and so uses their grants, cannot be put in another’s name', async () => {
  const { ws, person, agents } = await personOfManyNames();
  const rename = async (agent, user_id) => (await ws.patch(`/keys/${agent.id}`, { user_id })).status;
  const [tied, untied] = agents;
  expect([await rename(tied, 'another'), await rename(tied, null)]).toEqual([400, 400]);
  expect([await rename(tied, person.email), await rename(untied, 'another')]).toEqual([200, 200]);
});

test('a key in any of a member’s names needs no new owner when its maker leaves', async () => {
  const { ws, person } = await personOfManyNames();
  const admin = await ws.newMember('admin');
  for (const user_id of ['klee', person.user_id, 'an-end-user'])
    await admin.ok.post('/keys', { name: user_id, user_id });
  await ws.ok.delete(`/members/${admin.id}`);
  expect((await ws.ok.get('/keys')).items.filter(({ needs_owner }) => needs_owner)).toMatchObject([
    { name: 'an-end-user' },
  ]);
});
