import { ApiError, invalidField, notFound } from '@/lib/contracts/errors';
import { applyPatch, sameJson } from '@/lib/contracts/patch';
import { type NewPolicy, POLICY_DEFAULTS, type PolicySpec, policySpecSchema } from '@/lib/contracts/policies';
import { RULE_LIMITS } from '@/lib/contracts/rules';
import { validate } from '@/lib/contracts/validate';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Policy, Prisma } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import type { Edit, Edited } from './edit';
import { recordChange } from './record-change';
import { weakensPolicy } from './weakening';

export function policySpecOf({ name, is_default, default_verdict, shadow_mode, inherit_default }: Policy): PolicySpec {
  return {
    name,
    is_default,
    default_verdict: default_verdict as PolicySpec['default_verdict'],
    shadow_mode,
    inherit_default,
  };
}

/** With no id, the default policy. */
export async function getPolicyRow(db: Tx, workspace_id: string, id: string | undefined): Promise<Policy> {
  const row = await db.policy.findFirst({
    where: { workspace_id, ...(id === undefined ? { is_default: true } : { id }) },
  });
  if (!row) throw notFound('policy');
  return row;
}

export function liveKeys(workspace_id: string): Prisma.AgentKeyWhereInput {
  return { workspace_id, revoked_at: null, OR: [{ expires_at: null }, { expires_at: { gt: new Date() } }] };
}

async function assertNameFree({ tx, workspaceId }: Edit, name: string): Promise<void> {
  if (await tx.policy.findFirst({ where: { workspace_id: workspaceId, name } }))
    throw new ApiError('conflict', `name: a policy named "${name}" already exists; choose another name.`);
}

async function saveSpec(edit: Edit, row: Policy, after: PolicySpec): Promise<ConfigChange> {
  const before = policySpecOf(row);
  await edit.tx.policy.update({
    where: { workspace_id_id: { workspace_id: row.workspace_id, id: row.id } },
    data: after,
  });
  const weakens = weakensPolicy(before, after);
  return recordChange(edit, row.id, {
    action: 'update',
    resource: 'policy',
    resource_id: row.id,
    name: after.name,
    before,
    after,
    weakens,
  });
}

async function demoteDefault(edit: Edit): Promise<ConfigChange[]> {
  const row = await edit.tx.policy.findFirst({ where: { workspace_id: edit.workspaceId, is_default: true } });
  return row ? [await saveSpec(edit, row, { ...policySpecOf(row), is_default: false })] : [];
}

export async function createPolicy(edit: Edit, input: NewPolicy, id = newId('pol')): Promise<Edited<Policy>> {
  const { tx, workspaceId: workspace_id } = edit;
  const after = validate(policySpecSchema, applyPatch(POLICY_DEFAULTS, input));
  await assertNameFree(edit, after.name);
  if ((await tx.policy.count({ where: { workspace_id } })) >= RULE_LIMITS.policies)
    throw new ApiError(
      'unprocessable',
      `A workspace holds at most ${RULE_LIMITS.policies} policies. Delete one first.`,
    );
  const changes = after.is_default ? await demoteDefault(edit) : [];
  await tx.policy.create({ data: { workspace_id, id, ...after } });
  changes.push(
    await recordChange(edit, id, { action: 'create', resource: 'policy', resource_id: id, name: after.name, after }),
  );
  return { result: await getPolicyRow(tx, workspace_id, id), changes };
}

export async function updatePolicy(edit: Edit, id: string, patch: Partial<PolicySpec>): Promise<Edited<Policy>> {
  const row = await getPolicyRow(edit.tx, edit.workspaceId, id);
  const before = policySpecOf(row);
  const after = validate(policySpecSchema, applyPatch(before, patch));
  if (sameJson(before, after)) return { result: row, changes: [] };
  if (before.is_default && !after.is_default)
    throw invalidField(
      'is_default',
      'a workspace always has a default policy; make another policy the default instead',
    );
  if (after.name !== before.name) await assertNameFree(edit, after.name);
  const changes = after.is_default && !before.is_default ? await demoteDefault(edit) : [];
  changes.push(await saveSpec(edit, row, after));
  return { result: await getPolicyRow(edit.tx, edit.workspaceId, id), changes };
}

/** Its rules go with it, and are kept in the logged change. */
export async function deletePolicy({ tx, workspaceId: workspace_id }: Edit, id: string): Promise<Edited<undefined>> {
  const row = await getPolicyRow(tx, workspace_id, id);
  if (row.is_default)
    throw new ApiError('conflict', 'The default policy cannot be deleted. Make another policy the default first.');
  const key = await tx.agentKey.findFirst({ where: { ...liveKeys(workspace_id), policy_id: id } });
  if (key) throw new ApiError('conflict', `The key "${key.name}" uses this policy. Move or revoke its keys first.`);
  const rules = await tx.rule.findMany({ where: { workspace_id, policy_id: id }, select: { id: true, spec: true } });
  await tx.policy.delete({ where: { workspace_id_id: { workspace_id, id } } });
  const before = { ...policySpecOf(row), rules };
  return {
    result: undefined,
    changes: [{ action: 'delete', resource: 'policy', resource_id: id, name: row.name, before }],
  };
}
