import { isDeepStrictEqual } from 'node:util';
import type { Page } from '@/lib/contracts/common';
import type { BodyOf, QueryOf } from '@/lib/contracts/endpoint';
import { ApiError, invalidField, notFound } from '@/lib/contracts/errors';
import { KEY_TEMPLATES } from '@/lib/contracts/key-templates';
import type { AgentKey, keyEndpoints, ListedKey } from '@/lib/contracts/keys';
import type { Author } from '@/lib/engine/model/entries';
import { type Change, changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Prisma } from '@/lib/server/platform/db/generated/client';
import { AGENT_KEY_PREFIX } from '@/lib/server/platform/http/credential';
import { newId } from '@/lib/server/platform/ids';
import { toPage } from '@/lib/server/platform/paging';
import { newSecret } from '@/lib/server/platform/secrets/new-secret';
import { findKey, keyChange, keyView, optionsOf } from './key-record';
import { readKeyStates } from './key-states';
import { requireSamePerson } from './member-names';

type Fields = Partial<Omit<AgentKey, 'expires_at'>> & { expires_at?: Date | null };
/** A login has an author, and no signed-in request. */
type Authored = Omit<Scope, 'actor'> & { actor: Author };
export type IssuedKey = AgentKey & { key: string };

export const secondsFromNow = (seconds: number): Date => new Date(Date.now() + seconds * 1000);

export function withStatus(status: AgentKey['status'] | undefined): Prisma.AgentKeyWhereInput {
  const now = new Date();
  if (status === 'active') return { revoked_at: null, OR: [{ expires_at: null }, { expires_at: { gt: now } }] };
  if (status === 'expired') return { revoked_at: null, expires_at: { lte: now } };
  return status === 'revoked' ? { revoked_at: { not: null } } : {};
}

export async function listKeys(scope: Scope, query: QueryOf<typeof keyEndpoints.list>): Promise<Page<ListedKey>> {
  const rows = await scope.runtime.db.agentKey.findMany({
    where: {
      workspace_id: scope.workspaceId,
      id: { lt: query.cursor },
      mode: query.mode,
      options: query.user_id === undefined ? undefined : { path: ['user_id'], equals: query.user_id },
      ...withStatus(query.status),
    },
    orderBy: { id: 'desc' },
    take: query.limit + 1,
  });
  return toPage(rows.map(keyView).map(await readKeyStates(scope)), query.limit, ({ id }) => id);
}

export async function requirePolicy(tx: Tx, workspace_id: string, id: string | null | undefined): Promise<void> {
  if (id && !(await tx.policy.count({ where: { workspace_id, id } }))) throw notFound('policy (policy_id)');
}

async function requireOwner(tx: Tx, workspace_id: string, email: string | null | undefined): Promise<void> {
  if (email && !(await tx.membership.count({ where: { workspace_id, email } })))
    throw invalidField('owner', 'must be the email of a member of this workspace');
}

export async function findUnrevoked(tx: Tx, workspaceId: string, id: string): Promise<AgentKey> {
  const key = await findKey(tx, workspaceId, id);
  if (key.status === 'revoked') throw new ApiError('conflict', 'This key is revoked for good. Create a new one.');
  return key;
}

export async function issueKey(
  tx: Tx,
  scope: Authored,
  fields: Fields & { name: string },
): Promise<[AgentKey, string]> {
  const { name, scopes = [], template, policy_id, mode, expires_at, on_deny = 'continue', ...rest } = fields;
  const { text, hash, hint } = newSecret(AGENT_KEY_PREFIX);
  const origin = { workspace_id: scope.workspaceId, id: newId('key'), created_by: scope.actor.email, hash, hint };
  const options = optionsOf({ ...rest, on_deny });
  const data = { ...origin, name, scopes, template, policy_id, mode, expires_at, options };
  return [keyView(await tx.agentKey.create({ data })), text];
}

export async function saveKey(
  tx: Tx,
  workspace_id: string,
  id: string,
  data: Prisma.AgentKeyUpdateInput,
): Promise<AgentKey> {
  return keyView(await tx.agentKey.update({ where: { workspace_id_id: { workspace_id, id } }, data }));
}

function templateFields({ template: id, tenant_id }: BodyOf<typeof keyEndpoints.create>): Fields {
  if (!id) return {};
  const { scopes, options, lifetimeSeconds, needsTenant } = KEY_TEMPLATES[id];
  if (needsTenant && !tenant_id) throw invalidField('tenant_id', `is required by the ${id} template`);
  return { scopes, ...options, expires_at: lifetimeSeconds ? secondsFromNow(lifetimeSeconds) : null };
}

export function createKey(scope: Scope, body: BodyOf<typeof keyEndpoints.create>): Promise<IssuedKey> {
  const fields = { ...templateFields(body), ...body };
  return changeConfig(scope, async (tx) => {
    await requirePolicy(tx, scope.workspaceId, body.policy_id);
    await requireOwner(tx, scope.workspaceId, body.owner);
    const [created, key] = await issueKey(tx, scope, fields);
    return { result: { ...created, key }, changes: [keyChange('create', undefined, created)] };
  });
}

export async function changeKey(
  tx: Tx,
  workspaceId: string,
  id: string,
  body: BodyOf<typeof keyEndpoints.update>,
): Promise<Change<AgentKey>> {
  const { name, scopes, policy_id, mode, expires_at, ...changedOptions } = body;
  const before = await findUnrevoked(tx, workspaceId, id);
  await requirePolicy(tx, workspaceId, policy_id);
  if (body.owner !== before.owner) await requireOwner(tx, workspaceId, body.owner);
  if (before.member_id && body.user_id !== undefined && body.user_id !== before.user_id)
    await requireSamePerson(tx, workspaceId, before.member_id, body.user_id);
  const options = optionsOf({ ...before, ...changedOptions });
  const isNewExpiry = expires_at !== undefined && (expires_at?.toISOString() ?? null) !== before.expires_at;
  const expiry = isNewExpiry && { expires_at, in_overlap: false };
  const after = await saveKey(tx, workspaceId, id, { name, scopes, policy_id, mode, options, ...expiry });
  return { result: after, changes: isDeepStrictEqual(before, after) ? [] : [keyChange('update', before, after)] };
}

export function updateKey(scope: Scope, id: string, body: BodyOf<typeof keyEndpoints.update>): Promise<AgentKey> {
  return changeConfig(scope, (tx) => changeKey(tx, scope.workspaceId, id, body));
}

export function revokeKey(scope: Authored, id: string): Promise<undefined> {
  return changeConfig(scope, async (tx) => {
    const before = await findKey(tx, scope.workspaceId, id);
    if (before.status === 'revoked') return { result: undefined, changes: [] };
    const after = await saveKey(tx, scope.workspaceId, id, { revoked_at: new Date() });
    return { result: undefined, changes: [keyChange('revoke', before, after)] };
  });
}

export const keysOfMember = (workspace_id: string, memberId: string): Prisma.AgentKeyWhereInput => ({
  workspace_id,
  options: { path: ['member_id'], equals: memberId },
});
