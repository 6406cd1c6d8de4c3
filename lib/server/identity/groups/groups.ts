import type { Page, PageQuery } from '@/lib/contracts/common';
import { ApiError } from '@/lib/contracts/errors';
import type { Group as GroupView, GroupFields } from '@/lib/contracts/groups';
import type { Role } from '@/lib/contracts/roles';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Group } from '@/lib/server/platform/db/generated/client';
import { toPage } from '@/lib/server/platform/paging';
import { findGroup, saveGroup } from './save-group';

async function readViews({ runtime, workspaceId }: Scope): Promise<(group: Group) => GroupView> {
  const rows = await runtime.db.$queryRaw<{ name: string; members: number }[]>`
    SELECT name, count(*)::int AS members FROM memberships, unnest(groups) name
    WHERE workspace_id = ${workspaceId} GROUP BY name`;
  const counts = new Map(rows.map(({ name, members }) => [name, members]));
  return (group) => ({
    ...group,
    role: group.role as Role | null,
    member_count: counts.get(group.name) ?? 0,
    created_at: group.created_at.toISOString(),
  });
}

export async function listGroups(scope: Scope, { limit, cursor }: PageQuery): Promise<Page<GroupView>> {
  const rows = await scope.runtime.db.group.findMany({
    where: { workspace_id: scope.workspaceId, id: { gt: cursor } },
    orderBy: { id: 'asc' },
    take: limit + 1,
  });
  return toPage(rows.map(await readViews(scope)), limit, ({ id }) => id);
}

export async function getGroup(scope: Scope, id: string): Promise<GroupView> {
  return (await readViews(scope))(await findGroup(scope.runtime.db, scope.workspaceId, id));
}

export async function createGroup(scope: Scope, body: GroupFields & { name: string }): Promise<GroupView> {
  const { id } = await changeConfig(scope, (tx) => saveGroup(tx, scope.workspaceId, undefined, body));
  return getGroup(scope, id);
}

export async function updateGroup(scope: Scope, id: string, body: GroupFields): Promise<GroupView> {
  await changeConfig(scope, async (tx) => {
    const before = await findGroup(tx, scope.workspaceId, id);
    const { name = before.name, external_id = before.external_id } = body;
    if (before.provisioned && (name !== before.name || external_id !== before.external_id))
      throw new ApiError('conflict', "SCIM keeps this group's name and id. Change them at your identity provider.");
    return saveGroup(tx, scope.workspaceId, before, { ...body, name });
  });
  return getGroup(scope, id);
}
