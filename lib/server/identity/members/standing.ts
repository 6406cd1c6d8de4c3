// A member's role and approver flag are the most of what was given by hand and what their groups give.
// The result is stored on the membership, so that a request reads one row.
import { isDeepStrictEqual } from 'node:util';
import { type Role, roleAtLeast, ROLES, type Standing } from '@/lib/contracts/roles';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { personalKeys, revokeAll } from '@/lib/server/identity/keys/personal-keys';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Group, Membership } from '@/lib/server/platform/db/generated/client';
import { memberChange } from './member-record';

/** Someone who loses access must not be able to come back through a link that they made for another. */
export async function expireLinksMadeBy(tx: Tx, { workspace_id, user_id }: Membership): Promise<void> {
  if (user_id === null) return;
  await tx.membership.updateMany({
    where: { workspace_id, invited_by: user_id, user_id: null },
    data: { invitation_hash: null, invitation_expires_at: new Date() },
  });
}

/** A claim is as old as the last sign-in, so it has no say in a group that SCIM keeps up to date. */
export async function readGroups(db: Tx, workspace_id: string): Promise<(member: Membership) => Group[]> {
  const groups = await db.group.findMany({ where: { workspace_id }, orderBy: { id: 'asc' } });
  const listed = new Map(groups.map(({ id, member_ids }) => [id, new Set(member_ids)]));
  return ({ id: memberId, claimed_groups }) =>
    groups.filter(({ id, provisioned, name, external_id }) =>
      provisioned ? listed.get(id)?.has(memberId) : claimed_groups.includes((external_id ?? name).toLowerCase()),
    );
}

export function directStanding({ role, can_approve, direct_role, direct_can_approve }: Membership): Standing {
  return { role: (direct_role ?? role) as Role, can_approve: direct_can_approve ?? can_approve };
}

export function withGroups(member: Membership, groups: Group[], direct = directStanding(member)): Membership {
  const given = [direct, ...groups];
  const role = ROLES.findLast((one) => given.some((standing) => standing.role === one)) ?? direct.role;
  const can_approve = given.some((standing) => standing.can_approve);
  return {
    ...member,
    role,
    can_approve,
    groups: groups.map(({ name }) => name),
    direct_role: role === direct.role ? null : direct.role,
    direct_can_approve: can_approve === direct.can_approve ? null : direct.can_approve,
  };
}

export async function saveStanding(tx: Tx, before: Membership, after: Membership): Promise<ConfigChange[]> {
  if (isDeepStrictEqual(before, after)) return [];
  const { workspace_id, id, role, can_approve, groups, direct_role, direct_can_approve } = after;
  const data = { role, can_approve, groups, direct_role, direct_can_approve };
  await tx.membership.updateMany({ where: { workspace_id, id }, data });
  if (!roleAtLeast(role as Role, before.role as Role)) await expireLinksMadeBy(tx, before);
  const gainsPower = !roleAtLeast(before.role as Role, role as Role) || can_approve > before.can_approve;
  return [memberChange('update', { before, after }, gainsPower)];
}

export function isOpenTo({ group_ids }: { group_ids: string[] }, groups: Group[]): boolean {
  return group_ids.length === 0 || groups.some(({ id }) => group_ids.includes(id));
}

/** Brings members up to date with their groups. A key that only a group gave them goes when they leave it. */
export async function applyGroups(tx: Tx, workspace_id: string, memberIds?: string[]): Promise<ConfigChange[]> {
  const groupsOf = await readGroups(tx, workspace_id);
  const templates = await tx.memberTemplate.findMany({ where: { workspace_id, group_ids: { isEmpty: false } } });
  const changes: ConfigChange[] = [];
  for (const before of await tx.membership.findMany({ where: { workspace_id, id: memberIds && { in: memberIds } } })) {
    const groups = groupsOf(before);
    const after = withGroups(before, groups);
    changes.push(...(await saveStanding(tx, before, after)));
    const closed = templates.filter((template) => !isOpenTo(template, groups));
    if (closed.length === 0 || before.groups.every((name) => after.groups.includes(name))) continue;
    const keys = await personalKeys(tx, before);
    const lost = keys.filter((key) => closed.some(({ id }) => id === key.member_template_id));
    changes.push(...(await revokeAll(tx, workspace_id, lost)));
  }
  return changes;
}
