import type { BodyOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import type { memberEndpoints } from '@/lib/contracts/members';
import { roleAtLeast } from '@/lib/contracts/roles';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Membership } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { newSecret } from '@/lib/server/platform/secrets/new-secret';
import { memberChange, type MemberView, memberView, requireRank } from './member-record';
import { findMember } from './members';
import { applyGroups } from './standing';

const INVITATION_MS = 7 * 86_400_000;

type Invited = MemberView & { invitation_url: string };

function newLink({ runtime, actor }: Scope): {
  url: string;
  columns: Pick<Membership, 'invitation_hash' | 'invited_by' | 'invitation_expires_at'>;
} {
  const { text, hash } = newSecret();
  return {
    url: `${runtime.env.publicUrl}/invitation#${text}`,
    columns: {
      invitation_hash: hash,
      invited_by: actor.user_id,
      invitation_expires_at: new Date(Date.now() + INVITATION_MS),
    },
  };
}

export function inviteMember(scope: Scope, body: BodyOf<typeof memberEndpoints.invite>): Promise<Invited> {
  requireRank(scope.actor, body.role);
  const { url, columns } = newLink(scope);
  const workspace_id = scope.workspaceId;
  return changeConfig(scope, async (tx) => {
    if (await tx.membership.count({ where: { workspace_id, email: body.email } }))
      throw new ApiError('conflict', 'email: is already a member or invited. Change that member, or renew their link.');
    // Someone whom SCIM knows keeps their id, so that it can still deactivate them.
    const known = await tx.scimUser.findFirst({ where: { workspace_id, email: body.email } });
    const id = known?.id ?? newId('mem');
    const after = await tx.membership.create({ data: { workspace_id, id, ...body, ...columns } });
    const regrouped = known ? await applyGroups(tx, workspace_id, [id]) : [];
    const isPowerful = body.can_approve || roleAtLeast(body.role, 'auditor');
    return {
      result: { ...memberView(after), invitation_url: url },
      changes: [memberChange('invite', { after }, isPowerful), ...regrouped],
    };
  });
}

export function renewInvitation(scope: Scope, id: string): Promise<Invited> {
  const { url, columns } = newLink(scope);
  return changeConfig(scope, async (tx) => {
    const before = await findMember(tx, scope.workspaceId, id);
    requireRank(scope.actor, before.role);
    if (before.user_id) throw new ApiError('conflict', 'This member has already joined, so they need no invitation.');
    await tx.membership.updateMany({ where: { workspace_id: scope.workspaceId, id }, data: columns });
    const after = { ...before, ...columns };
    return { result: { ...memberView(after), invitation_url: url }, changes: [memberChange('invite', { after })] };
  });
}
