import type { z } from 'zod';
import type { member } from '@/lib/contracts/members';
import type { Role } from '@/lib/contracts/roles';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { type Actor, requirePermission } from '@/lib/server/decision/scope';
import type { Membership } from '@/lib/server/platform/db/generated/client';

export type MemberView = z.input<typeof member>;

export const WITH_NAME = { user: { select: { name: true } } } as const;

export function memberView(row: Membership & { user?: { name: string } | null }): MemberView {
  const invitation = Number(row.invitation_expires_at) > Date.now() ? 'invited' : 'invitation_expired';
  const awaited = row.provisioned ? 'provisioned' : invitation;
  return { ...row, role: row.role as Role, name: row.user?.name ?? null, status: row.user_id ? 'active' : awaited };
}

type Sides = { before: Membership; after?: Membership } | { before?: undefined; after: Membership };

export function memberChange(action: string, sides: Sides, weakens = false): ConfigChange {
  const { id, email } = sides.before ?? sides.after;
  const state = (row?: Membership): unknown =>
    row && {
      email: row.email,
      role: row.role,
      can_approve: row.can_approve,
      groups: row.groups.length > 0 ? row.groups : undefined,
    };
  const change = { action, resource: 'member', resource_id: id, name: email };
  return { ...change, before: state(sides.before), after: state(sides.after), weakens };
}

/** Admins manage everyone but Owners. */
export function requireRank(actor: Actor, role: string | undefined): void {
  if (role === 'owner') requirePermission(actor, 'workspace:own', 'Adding, changing or removing an Owner');
}
