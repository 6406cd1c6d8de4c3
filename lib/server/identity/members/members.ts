import type { Page, PageQuery } from '@/lib/contracts/common';
import type { BodyOf } from '@/lib/contracts/endpoint';
import { ApiError, notFound } from '@/lib/contracts/errors';
import type { memberEndpoints } from '@/lib/contracts/members';
import type { Role } from '@/lib/contracts/roles';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Actor, Scope } from '@/lib/server/decision/scope';
import { personalKeys, revokeAll } from '@/lib/server/identity/keys/personal-keys';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Membership } from '@/lib/server/platform/db/generated/client';
import { toPage } from '@/lib/server/platform/paging';
import { memberChange, type MemberView, memberView, requireRank, WITH_NAME } from './member-record';
import { directStanding, expireLinksMadeBy, readGroups, saveStanding, withGroups } from './standing';

export async function listMembers(
  { runtime, workspaceId }: Scope,
  { limit, cursor }: PageQuery,
): Promise<Page<MemberView>> {
  const rows = await runtime.db.membership.findMany({
    where: { workspace_id: workspaceId, id: { gt: cursor } },
    include: WITH_NAME,
    orderBy: { id: 'asc' },
    take: limit + 1,
  });
  return toPage(rows.map(memberView), limit, ({ id }) => id);
}

export async function findMember(db: Tx, workspaceId: string, id: string): Promise<Membership> {
  const row = await db.membership.findFirst({ where: { workspace_id: workspaceId, id }, include: WITH_NAME });
  if (!row) throw notFound('member');
  return row;
}

/** Changes to a workspace take turns, so two Owners cannot each remove the other. */
async function requireAnotherOwner(tx: Tx, { workspace_id, id, role }: Membership): Promise<void> {
  if (role !== 'owner') return;
  const others = await tx.membership.count({ where: { workspace_id, role, id: { not: id }, user_id: { not: null } } });
  if (others === 0)
    throw new ApiError('conflict', 'This is the only Owner of the workspace. Make someone else an Owner first.');
}

export function updateMember(
  scope: Scope,
  id: string,
  data: BodyOf<typeof memberEndpoints.update>,
): Promise<MemberView> {
  return changeConfig(scope, async (tx) => {
    const before = await findMember(tx, scope.workspaceId, id);
    requireRank(scope.actor, before.role);
    requireRank(scope.actor, data.role);
    const { role = before.role as Role, can_approve = before.can_approve } = data;
    if (role !== before.role) await requireAnotherOwner(tx, before);
    // A form sends both fields, and one that it left alone must not turn a group's gift into the member's own.
    const direct = {
      ...directStanding(before),
      ...(role !== before.role && { role }),
      ...(can_approve !== before.can_approve && { can_approve }),
    };
    const after = withGroups(before, (await readGroups(tx, scope.workspaceId))(before), direct);
    if (after.role !== role || after.can_approve !== can_approve)
      throw new ApiError(
        'conflict',
        `Their groups (${after.groups.join(', ')}) give them more than this. Change the group, or take them out of it at your identity provider.`,
      );
    return { result: memberView(after), changes: await saveStanding(tx, before, after) };
  });
}

/** Tokens, MCP sign-ins and upstream grants go with the row. */
export async function endMembership(tx: Tx, actor: Actor, member: Membership): Promise<ConfigChange[]> {
  const { workspace_id, id, user_id } = member;
  requireRank(actor, member.role);
  await requireAnotherOwner(tx, member);
  await expireLinksMadeBy(tx, member);
  const revoked = await revokeAll(tx, workspace_id, await personalKeys(tx, member));
  await tx.confirmedLogin.deleteMany({ where: { workspace_id, member_id: id } });
  await tx.scimUser.updateMany({ where: { workspace_id, id }, data: { user_id } });
  await tx.membership.deleteMany({ where: { workspace_id, id } });
  // A browser's sign-in serves all of an account's workspaces, so only the last of them may end it.
  if (user_id) await tx.session.deleteMany({ where: { user_id, user: { memberships: { none: {} } } } });
  return [memberChange('delete', { before: member }), ...revoked];
}

export function removeMember(scope: Scope, id: string): Promise<undefined> {
  return changeConfig(scope, async (tx) => ({
    result: undefined,
    changes: await endMembership(tx, scope.actor, await findMember(tx, scope.workspaceId, id)),
  }));
}
