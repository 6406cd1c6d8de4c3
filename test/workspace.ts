import { randomUUID } from 'node:crypto';
import type { Role } from '@/lib/contracts/roles';
import { httpClient } from './http-client';
import { addMember } from './people';
import { OWNER } from './server-process';

const MANAGEMENT = '/api/workspace';
const unique = (prefix: string) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A client with an agent key; relative paths start at /api/v1/firewall. */
export function agentClient(url: string, key: string) {
  const client = httpClient(url, key, '/api/v1/firewall');
  return {
    ...client,
    key,
    /** Gives the decision, and throws unless the status is 200. */
    evaluate: (tool_name: string, args?: unknown, fields: object = {}) =>
      client.ok.post('/evaluate', { tool_name, arguments: args, ...fields }),
  };
}

/** A new workspace, as its owner sees it; relative paths start at /api/workspace. */
export async function createWorkspace(url: string) {
  const created = await httpClient(url, OWNER.token, MANAGEMENT).ok.post('/workspaces', { name: unique('Test') });
  const owner = httpClient(url, created.token, MANAGEMENT);
  return {
    ...owner,
    url,
    id: created.id as string,

    /** The owner, through a token limited to `role`. */
    async as(role: Role) {
      const { token } = await owner.ok.post('/tokens', { name: unique(role), role });
      return httpClient(url, token, MANAGEMENT);
    },

    /** Another person, who has accepted an invitation. */
    async newMember(role: Role, fields: { can_approve?: boolean; email?: string } = {}) {
      const person = await addMember(url, created.token, { ...fields, role });
      return { ...httpClient(url, person.token, MANAGEMENT), ...person };
    },

    /** A key with every scope, unless `fields` gives scopes or a template. */
    async newAgent(fields: Record<string, unknown> = {}) {
      const scopes = 'template' in fields ? undefined : ['tool:*', 'model:*'];
      const { id, key } = await owner.ok.post('/keys', { name: unique('agent'), scopes, ...fields });
      return { ...agentClient(url, key), id: id as string };
    },

    allowUnknownTools: () => owner.ok.patch('/firewall/settings', { unknown_tools: 'allow' }),
  };
}

export type TestWorkspace = Awaited<ReturnType<typeof createWorkspace>>;
export type TestAgent = Awaited<ReturnType<TestWorkspace['newAgent']>>;
