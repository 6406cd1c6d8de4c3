import { findingWith, importCalls } from './anomalies';
import { REDIRECT_URI } from './mcp/desktop-client';
import { consent } from './mcp/sign-in';
import type { TestWorkspace } from './workspace';

async function signInOf(ws: TestWorkspace): Promise<string> {
  const person = await ws.newMember('member');
  const { client_id } = await ws.ok.post('/api/oauth/register', { redirect_uris: [REDIRECT_URI] });
  const pkce = { code_challenge: 'a'.repeat(43), code_challenge_method: 'S256' };
  const query = new URLSearchParams({ client_id, redirect_uri: REDIRECT_URI, response_type: 'code', ...pkce });
  await consent(person.browser, new URL(`${ws.url}/api/oauth/authorize?${query}`));
  return (await person.ok.get('/mcp_sign_ins')).items[0].id;
}

/**
 * Fills a workspace with one of everything that a route can name, keyed by the path segment before the parameter.
 * Nothing is sent anywhere but to `outsideUrl`.
 */
export async function createOneOfEach(ws: TestWorkspace, outsideUrl: string) {
  const create = async (path: string, body: object) => (await ws.ok.post(path, body)).id as string;
  const firstOf = async (path: string) => (await ws.ok.get(path)).items[0].id as string;

  const agent = await ws.newAgent();
  const tools = await create('/firewall/tools', {
    tool_id: 'email.send',
    approval_policy: 'always',
    logging_mode: 'full',
    retention_policy: '7d',
  });
  const held = await agent.evaluate('email.send', { to: 'buyer@example.com' }, { run_id: 'a-run' });
  const policies = await create('/firewall/policies', { name: 'Second' });
  const channels = await create('/notifications/channels', {
    name: 'Hook',
    type: 'webhook',
    url: outsideUrl,
    events: [],
  });
  const loop = Array.from({ length: 100 }, (_, second) => ({
    at: new Date(Date.now() - 600_000 + second * 1000).toISOString(),
    tool_name: 'crm.read',
    arguments: { id: 1 },
    run_id: 'a-loop',
    key_name: 'importer',
  }));

  const ids: Record<string, string> = {
    members: await create('/members', { email: 'invited@example.com' }),
    groups: await create('/groups', { name: 'Finance' }),
    own_keys: (await ws.newAgent({ user_id: (await ws.ok.get('/members')).items[0].email })).id,
    tokens: await create('/tokens', { name: 'Spare' }),
    keys: (await ws.newAgent()).id,
    member_templates: await create('/member_templates', { name: 'Analysts', template: 'analyst' }),
    mcp_sign_ins: await signInOf(ws),
    audit: await firstOf('/firewall/audit'),
    tools,
    policies,
    versions: '1',
    presets: await firstOf(`/firewall/policies/${policies}/presets`),
    rules: await create('/firewall/rules', { label: 'Rule', verdict: 'audit' }),
    events: held.decision_id,
    freezes: await create('/firewall/freezes', {
      target: 'run',
      target_id: 'another-run',
      in_advance: true,
      reason: 'Incident',
    }),
    runs: 'a-run',
    approvals: held.approval.id,
    providers: await create('/providers', {
      name: 'Mock',
      protocol: 'openai',
      base_url: `${outsideUrl}/v1`,
      api_key: 'mock',
    }),
    mcp_servers: await create('/firewall/mcp_servers', { name: 'files', owner_team: 'IT', url: `${outsideUrl}/mcp` }),
    mcp: 'files',
    channels,
    streams: await create('/streams', { name: 'SIEM', type: 'http', url: outsideUrl, enabled: false }),
    deliveries: await create(`/notifications/channels/${channels}/test`, {}),
    imports: (await importCalls(ws, loop)).id,
    anomalies: (await findingWith(ws, { kind: 'retry_loop' })).id,
  };
  return { agent, ids };
}
