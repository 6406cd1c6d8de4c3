import { ApiError } from '@/lib/contracts/errors';
import { can, describeRequirement, type Permission, roleName, type Standing } from '@/lib/contracts/roles';
import type { Author } from '@/lib/engine/model/entries';
import type { Runtime } from './runtime';

/** A member as they act now: with a token, `role` is the lower of the token's and the member's. */
export interface Actor extends Standing, Author {
  user_id: string;
  member_id: string;
  groups: string[];
  /** By an Auditor's token, even one whose `role` has sunk with its owner's. */
  only_reads?: boolean;
}

/** Who is acting, and in which workspace. */
export interface Scope {
  runtime: Runtime;
  workspaceId: string;
  actor: Actor;
}

export interface SignedInUser {
  id: string;
  email: string;
}

/** For a check that depends on the request's content; an endpoint's own permission is checked for it. */
export function requirePermission(actor: Standing, permission: Permission, action = 'This'): void {
  if (can(actor, permission)) return;
  const lacksChoice = 'token_id' in actor && can({ ...actor, can_approve: true }, permission);
  const hint = lacksChoice ? ' A token has the flag only if an approver made it with can_approve.' : '';
  throw new ApiError(
    'forbidden',
    `${action} needs ${describeRequirement(permission)}; yours is ${roleName(actor.role)}.${hint}`,
  );
}
