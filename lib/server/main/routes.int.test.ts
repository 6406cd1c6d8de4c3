// @both-databases: every endpoint must work with the one connection of the embedded database.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { can, ROLES } from '@/lib/contracts/roles';
import { httpClient, newWorkspace, sharedServer } from '@/test/harness';
import { startMockProvider } from '@/test/mock-provider/server';
import { createOneOfEach } from '@/test/one-of-each';
import { routes } from './routes';

/** Making a route public has to be said twice. */
const PUBLIC = [
  'GET /.well-known/jwks.json',
  'GET /.well-known/oauth-authorization-server',
  'GET /.well-known/oauth-protected-resource',
  'GET /.well-known/oauth-protected-resource/{path*}',
  'GET /api/auth/{action*}',
  'GET /api/health',
  'GET /api/health/live',
  'GET /api/metrics',
  'GET /api/oauth/authorize',
  'GET /api/oauth/authorize/{id}',
  'GET /api/openapi.json',
  'GET /api/python/requirements.txt',
  'GET /api/python/wheels/{file}',
  'GET /api/sign-in-options',
  'GET /api/sluice-client.tgz',
  'POST /api/auth/{action*}',
  'POST /api/invitations/accept',
  'POST /api/invitations/read',
  'POST /api/oauth/register',
  'POST /api/oauth/revoke',
  'POST /api/oauth/token',
  'POST /api/password-resets/read',
  'POST /api/password-resets/redeem',
  'POST /api/setup',
  'POST /api/v1/login',
];

/** The documented least roles to read and to write, stated apart from the role table. */
const LEAST_ROLES = {
  '/members': ['member', 'admin'],
  '/tokens': ['employee', 'employee'],
  '/keys': ['developer', 'admin'],
  '/member_templates': ['employee', 'admin'],
  '/logins': [undefined, 'employee'],
  '/providers': ['developer', 'admin'],
  '/streams': ['auditor', 'admin'],
  '/firewall/settings': ['member', 'admin'],
  '/firewall/policies': ['member', 'developer'],
  '/firewall/rules': ['member', 'developer'],
  '/firewall/tools': ['member', 'developer'],
  '/firewall/mcp_servers': ['member', 'admin'],
  '/firewall/test': [undefined, 'developer'],
  '/firewall/backtest': [undefined, 'developer'],
  '/firewall/import': [undefined, 'developer'],
  '/firewall/anomalies': ['member'],
  '/firewall/anomalies/snooze': [undefined, 'developer'],
  '/firewall/approvals': ['developer'],
  '/firewall/approvals/{id}/decision': [undefined, 'admin'],
  '/firewall/events': ['developer'],
  '/firewall/runs': ['developer'],
  '/firewall/audit': ['auditor'],
};

/** A body is checked before its id is looked up, so each route is sent the first of these that it accepts. */
const BODIES = [
  {},
  { name: 'Name' },
  { text: 'Text' },
  { message: 'Text' },
  { until: null },
  { decision: 'approve' },
  { tools: ['a'] },
];

/** A coding agent runs the tool after an HTTP error, so its hook refuses with a 200. */
const HOOKS = '/api/v1/firewall/hooks/';

const endpoints = routes.map(({ endpoint }) => endpoint);
const withAccess = (...kinds) => endpoints.filter(({ access }) => kinds.includes(access));
const managed = endpoints.filter((endpoint) => !withAccess('public', 'agent', 'signed_in').includes(endpoint));
const nameOf = ({ method, path }) => `${method} ${path}`;

/** Parameters that are a caller's own choice of name, and identify nothing stored. */
const takesId = ({ path }) => /\{\w+\}/.test(path) && path.startsWith('/api/') && !/\/(mcp_local|oauth)\//.test(path);

let home, stranger, things, outside;

beforeAll(async () => {
  outside = await startMockProvider(() => ({ raw: { body: { data: [] } } }));
  [home, stranger] = await Promise.all([newWorkspace(), newWorkspace()]);
  things = await createOneOfEach(home, outside.url);
}, 120_000);
afterAll(() => outside.close());

function call(client, endpoint) {
  const path = endpoint.path.replace(/([^/]+)\/\{\w+\*?\}/g, (_, collection) => {
    if (takesId(endpoint) && !things.ids[collection])
      throw new Error(`Add one of "${collection}" to test/one-of-each.ts.`);
    return `${collection}/${things.ids[collection] ?? 'anything'}`;
  });
  const body =
    endpoint.method === 'GET' ? undefined : (BODIES.find((one) => endpoint.body?.safeParse(one).success) ?? {});
  return client.send(endpoint.method, path, body);
}

/** Names each route whose answer is not as expected. */
async function surprises(client, walked, isExpected) {
  expect(walked).not.toEqual([]);
  const found = [];
  for (const endpoint of walked) {
    const answer = await call(client, endpoint);
    if (!isExpected(answer, endpoint))
      found.push(`${nameOf(endpoint)}: ${answer.status} ${JSON.stringify(answer.body).slice(0, 200)}`);
  }
  return found;
}

const isUnauthorized = ({ status, body }, { path }) =>
  path.startsWith(HOOKS) ? status === 200 && JSON.stringify(body).includes('"deny"') : status === 401;

test('only the listed routes are public, and each kind of credential has its own paths', () => {
  expect(withAccess('public').map(nameOf).sort()).toEqual(PUBLIC);
  expect(managed.filter(({ path }) => !/^\/(api\/workspace|scim\/)/.test(path))).toEqual([]);
  expect(withAccess('agent').filter(({ path }) => !/^\/(api\/v1|v1|v1beta1?|openai|model)\//.test(path))).toEqual([]);
});

test('the role table gives the documented least roles', () => {
  const leastRole = (path, reads) => {
    const found = managed.find((one) => one.path === `/api/workspace${path}` && (one.method === 'GET') === reads);
    return found && ROLES.find((role) => can({ role, can_approve: false }, found.access));
  };
  for (const [path, [read, write]] of Object.entries(LEAST_ROLES))
    expect([path, leastRole(path, true), leastRole(path, false)]).toEqual([path, read, write]);
});

test.each([undefined, 'sk-sluice-unknown', 'pat-sluice-unknown'])(
  'the credential %s opens nothing',
  async (credential) => {
    const guarded = [...managed, ...withAccess('agent', 'signed_in')];
    expect(await surprises(httpClient(sharedServer().url, credential), guarded, isUnauthorized)).toEqual([]);
  },
);

test('no credential works in the place of another kind', async () => {
  const { browser } = await home.newMember('owner');
  expect(await surprises(things.agent, [...managed, ...withAccess('signed_in')], isUnauthorized)).toEqual([]);
  expect(await surprises(home, withAccess('agent', 'signed_in'), isUnauthorized)).toEqual([]);
  expect(await surprises(browser, withAccess('agent'), isUnauthorized)).toEqual([]);
});

test.each([
  { role: 'employee', can_approve: false },
  { role: 'auditor', can_approve: false },
  { role: 'member', can_approve: false },
  { role: 'member', can_approve: true },
  { role: 'developer', can_approve: false },
])('%j is refused whatever needs more', async (standing) => {
  const person = await home.newMember(standing.role, standing);
  const beyond = managed.filter(({ access }) => !can(standing, access));
  for (const client of [person, person.browser])
    expect(await surprises(client, beyond, ({ status }) => status === 403)).toEqual([]);
});

test('an Auditor reads every route, and their token writes to none', async () => {
  const [reads, writes] = [true, false].map((is) => managed.filter(({ method }) => (method === 'GET') === is));
  const auditor = await home.as('auditor');
  const readable = reads.filter(({ path }) => !path.startsWith('/scim/'));
  expect(readable.filter(({ access }) => !can({ role: 'auditor', can_approve: false }, access)).map(nameOf)).toEqual(
    [],
  );
  expect(can({ role: 'auditor', can_approve: true }, 'approvals:decide')).toBe(false);
  const changing = writes.filter(({ path }) => !/\/(verify|checkpoint|reveal)$/.test(path));
  expect(await surprises(auditor, changing, ({ status }) => status === 403)).toEqual([]);
});

test('another workspace’s ids look missing, though their own workspace finds them all', async () => {
  const [forPeople, forAgents] = [managed.filter(takesId), withAccess('agent').filter(takesId)];
  const isMissing = ({ status }) => status === 404;
  expect(await surprises(stranger, forPeople, isMissing)).toEqual([]);
  expect(await surprises(await stranger.newAgent(), forAgents, isMissing)).toEqual([]);

  const isFound = ({ status }) => ![401, 404, 500].includes(status);
  const deletesLast = forPeople.toSorted((a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'));
  expect(await surprises(things.agent, forAgents, isFound)).toEqual([]);
  expect(await surprises(home, deletesLast, isFound)).toEqual([]);
});
