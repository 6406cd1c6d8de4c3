import { isDeepStrictEqual } from 'node:util';
import { ApiError, notFound } from '@/lib/contracts/errors';
import { type Role, roleAtLeast } from '@/lib/contracts/roles';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { type Change, changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import { applyGroups } from '@/lib/server/identity/members/standing';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Group } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';

type Fields = Partial<Omit<Group, 'workspace_id' | 'id'>>;

export async function findGroup(db: Tx, workspace_id: string, id: string): Promise<Group> {
  const row = await db.group.findFirst({ where: { workspace_id, id } });
  if (!row) throw notFound('group');
  return row;
}

/** Rules and tools name a group in any letter case, so no two differ by that alone. */
export async function idOfGroupNamed(db: Tx, workspace_id: string, name: string): Promise<string | undefined> {
  const groups = await db.group.findMany({ where: { workspace_id }, select: { id: true, name: true } });
  return groups.find((group) => group.name.toLowerCase() === name.toLowerCase())?.id;
}

/** Who joined and left is logged on each member. */
function stateOf(group: Group | undefined): unknown {
  if (!group) return undefined;
  const { name, external_id, provisioned, role, can_approve } = group;
  return { name, external_id, provisioned, role, can_approve };
}

const roleOf = (group: Group | undefined): Role => (group?.role ?? 'employee') as Role;

function groupChange(action: string, { id, name }: Group, before?: Group, after?: Group): ConfigChange {
  const weakens = !roleAtLeast(roleOf(before), roleOf(after)) || (after?.can_approve === true && !before?.can_approve);
  return { action, resource: 'group', resource_id: id, name, before: stateOf(before), after: stateOf(after), weakens };
}

function joinedOrLeft(before: string[], after: string[]): string[] {
  const [was, is] = [new Set(before), new Set(after)];
  return [...before.filter((id) => !is.has(id)), ...after.filter((id) => !was.has(id))];
}

export async function saveGroup(
  tx: Tx,
  workspace_id: string,
  before: Group | undefined,
  data: Fields & { name: string },
): Promise<Change<Group>> {
  const id = before?.id ?? newId('grp');
  if (((await idOfGroupNamed(tx, workspace_id, data.name)) ?? id) !== id)
    throw new ApiError('conflict', `A group named ${data.name} already exists.`);
  const after = await tx.group.upsert({
    where: { workspace_id_id: { workspace_id, id } },
    create: { workspace_id, id, ...data },
    update: data,
  });
  if (before && isDeepStrictEqual(stateOf(before), stateOf(after)))
    return {
      result: after,
      changes: await applyGroups(tx, workspace_id, joinedOrLeft(before.member_ids, after.member_ids)),
    };
  const change = groupChange(before ? 'update' : 'create', after, before, after);
  return { result: after, changes: [change, ...(await applyGroups(tx, workspace_id))] };
}

export function removeGroup(scope: Scope, id: string): Promise<undefined> {
  const { workspaceId: workspace_id } = scope;
  return changeConfig(scope, async (tx) => {
    const before = await findGroup(tx, workspace_id, id);
    await tx.group.deleteMany({ where: { workspace_id, id } });
    return {
      result: undefined,
      changes: [groupChange('delete', before, before), ...(await applyGroups(tx, workspace_id))],
    };
  });
}
