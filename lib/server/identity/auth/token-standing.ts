import { can, lowerRole, type Role, type Standing } from '@/lib/contracts/roles';
import type { AccessToken, Membership } from '@/lib/server/platform/db/generated/client';

export type OwnedToken = AccessToken & { membership: Membership };

/** What a token can do now: what it was given, as far as its owner still can. */
export function standingOf({ role, can_approve, membership }: OwnedToken): Standing {
  const owner = { role: membership.role as Role, can_approve: membership.can_approve };
  return {
    role: lowerRole(owner.role, role as Role),
    can_approve: can_approve && can(owner, 'approvals:decide'),
  };
}

export function tokenView(token: OwnedToken): OwnedToken & Standing {
  return { ...token, role: token.role as Role, can_approve: standingOf(token).can_approve };
}
