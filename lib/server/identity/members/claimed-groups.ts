import { isDeepStrictEqual } from 'node:util';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import { applyGroups } from './standing';

/** Sets a person's groups, in each of their workspaces, from a sign-on's claim: names or the provider's ids. */
export async function setGroupsFromClaim(runtime: Runtime, user: SignedInUser, claim: string[]): Promise<void> {
  const claimed_groups = [...new Set(claim.map((name) => name.trim().toLowerCase()))].sort();
  const actor = { user_id: user.id, email: user.email };
  for (const member of await runtime.db.membership.findMany({ where: { user_id: user.id } })) {
    if (isDeepStrictEqual(member.claimed_groups, claimed_groups)) continue;
    const { workspace_id, id } = member;
    await changeConfig({ runtime, workspaceId: workspace_id, actor }, async (tx) => {
      await tx.membership.updateMany({ where: { workspace_id, id }, data: { claimed_groups } });
      return { result: undefined, changes: await applyGroups(tx, workspace_id, [id]) };
    });
  }
}
