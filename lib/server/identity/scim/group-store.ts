import { z } from 'zod';
import { notFound } from '@/lib/contracts/errors';
import { groupName } from '@/lib/contracts/groups';
import { validate } from '@/lib/contracts/validate';
import { type Change, changeConfig } from '@/lib/server/decision/ledger/change-config';
import { findGroup, idOfGroupNamed, removeGroup, saveGroup } from '@/lib/server/identity/groups/save-group';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Group } from '@/lib/server/platform/db/generated/client';
import { memberList } from './patch';
import type { Attributes, Resource, Store } from './protocol';

const sentGroup = z.object({
  displayName: groupName,
  externalId: z.string().max(256).optional(),
  members: memberList.default([]),
});

function resourceOf({ id, name, external_id, member_ids, created_at, updated_at }: Group): Resource {
  const members = member_ids.map((value) => ({ value }));
  return {
    id,
    attributes: { displayName: name, externalId: external_id ?? undefined, members },
    created_at,
    updated_at,
  };
}

async function findProvisioned(db: Tx, workspaceId: string, id: string): Promise<Group> {
  const group = await findGroup(db, workspaceId, id);
  if (!group.provisioned) throw notFound('group');
  return group;
}

/** An id that is no user here, such as a nested group's, is left out: refusing it would block the removals beside it. */
async function usersAmong(tx: Tx, workspace_id: string, ids: string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM scim_users WHERE workspace_id = ${workspace_id} AND id = ANY(${ids})
    UNION SELECT id FROM memberships WHERE workspace_id = ${workspace_id} AND id = ANY(${ids}) ORDER BY id`;
  return rows.map(({ id }) => id);
}

async function save(
  tx: Tx,
  workspaceId: string,
  before: Group | undefined,
  sent: Attributes,
): Promise<Change<Resource>> {
  const { displayName: name, externalId: external_id = null, members } = validate(sentGroup, sent);
  const member_ids = await usersAmong(
    tx,
    workspaceId,
    members.map(({ value }) => value),
  );
  const { result, changes } = await saveGroup(tx, workspaceId, before, {
    name,
    external_id,
    member_ids,
    provisioned: true,
  });
  return { result: resourceOf(result), changes };
}

export const groupStore: Store = {
  type: 'Group',

  async list({ runtime, workspaceId: workspace_id }) {
    const rows = await runtime.db.group.findMany({
      where: { workspace_id, provisioned: true },
      orderBy: { id: 'asc' },
    });
    return rows.map(resourceOf);
  },

  get: async ({ runtime, workspaceId }, id) => resourceOf(await findProvisioned(runtime.db, workspaceId, id)),

  create: (scope, sent) =>
    changeConfig(scope, async (tx) => {
      // A group that an Admin named beforehand keeps what it gives.
      const id = await idOfGroupNamed(tx, scope.workspaceId, validate(sentGroup, sent).displayName);
      const named = id ? await findGroup(tx, scope.workspaceId, id) : undefined;
      return save(tx, scope.workspaceId, named?.provisioned ? undefined : named, sent);
    }),

  change: (scope, id, edit) =>
    changeConfig(scope, async (tx) => {
      const before = await findProvisioned(tx, scope.workspaceId, id);
      return save(tx, scope.workspaceId, before, edit(resourceOf(before).attributes));
    }),

  async remove(scope, id) {
    await findProvisioned(scope.runtime.db, scope.workspaceId, id);
    return removeGroup(scope, id);
  },
};
