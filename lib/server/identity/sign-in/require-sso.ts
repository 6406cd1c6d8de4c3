import { ApiError, notFound } from '@/lib/contracts/errors';
import type { Role } from '@/lib/contracts/roles';
import type { Author } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import { requirePermission, type SignedInUser } from '@/lib/server/decision/scope';

export function setSsoRequired(
  scope: { runtime: Runtime; workspaceId: string; actor: Author },
  sso_required: boolean,
): Promise<{ sso_required: boolean }> {
  if (sso_required && !scope.runtime.env.oidc)
    throw new ApiError('conflict', 'This server has no identity provider. Set the SLUICE_OIDC_* variables first.');
  const where = { id: scope.workspaceId };
  const after = { sso_required };
  return changeConfig(scope, async (tx) => {
    const { name, ...before } = await tx.workspace.findUniqueOrThrow({
      where,
      select: { name: true, sso_required: true },
    });
    if (before.sso_required === sso_required) return { result: after, changes: [] };
    await tx.workspace.update({ where, data: after });
    const change = { action: 'update', resource: 'workspace', resource_id: where.id, name, before, after };
    return { result: after, changes: [{ ...change, weakens: !sso_required }] };
  });
}

/** The way back in. It is all that an Owner's password can do in such a workspace, so it is never used unrecorded. */
export async function allowPasswords(runtime: Runtime, user: SignedInUser, workspaceId: string): Promise<void> {
  const member = await runtime.db.membership.findFirst({ where: { workspace_id: workspaceId, user_id: user.id } });
  if (!member) throw notFound('member');
  requirePermission({ role: member.role as Role, can_approve: false }, 'workspace:own');
  await setSsoRequired({ runtime, workspaceId, actor: { user_id: user.id, email: user.email } }, false);
}
