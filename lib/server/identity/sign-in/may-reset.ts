import { ApiError } from '@/lib/contracts/errors';
import { can, type Role, type Standing } from '@/lib/contracts/roles';
import { standingOf } from '@/lib/server/identity/auth/token-standing';
import type { Db } from '@/lib/server/platform/db/client';
import type { User } from '@/lib/server/platform/db/generated/client';
import type { ResetGrant } from './reset-link';

type Admin = NonNullable<ResetGrant['by']>;

const ASK_OPERATOR = 'Whoever runs this server can make a link with "sluice admin reset-link".';

/** By workspace. A token stands in its own workspace alone, whatever else its owner belongs to. */
async function standingsOf(db: Db, { user_id, token_id }: Admin): Promise<Map<string, Standing>> {
  if (token_id === undefined) {
    const memberships = await db.membership.findMany({ where: { user_id } });
    return new Map(memberships.map((one) => [one.workspace_id, { ...one, role: one.role as Role }]));
  }
  const where = { id: token_id, membership: { user_id } };
  const tokens = await db.accessToken.findMany({ where, include: { membership: true } });
  return new Map(tokens.map((token) => [token.workspace_id, standingOf(token)]));
}

/**
 * Whoever makes a link can use it, so it must open nothing that they do not already manage. This is asked again when
 * the link is used, since the account may have joined a workspace or risen in one, or the Admin may have left.
 */
export async function requireMayReset(db: Db, admin: Admin, user: User): Promise<void> {
  const refuse = (message: string): ApiError => new ApiError('forbidden', message);
  if (admin.user_id === user.id) throw refuse(`You cannot reset your own password. Ask another Admin. ${ASK_OPERATOR}`);
  // Such an account joins whichever workspace provisions it later, and the Admin's password would come along.
  if (user.sso_subject !== null) throw refuse(`This account signs in with single sign-on. ${ASK_OPERATOR}`);
  const standings = await standingsOf(db, admin);
  const memberships = await db.membership.findMany({ where: { user_id: user.id } });
  const managesAll = memberships.every(({ workspace_id, role }) => {
    const standing = standings.get(workspace_id);
    return standing && can(standing, role === 'owner' ? 'workspace:own' : 'members:write');
  });
  if (memberships.length === 0 || !managesAll)
    throw refuse(`Resetting this account takes someone who manages it in every one of its workspaces. ${ASK_OPERATOR}`);
}
