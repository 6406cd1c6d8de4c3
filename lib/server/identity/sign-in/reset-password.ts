import { randomBytes } from 'node:crypto';
import { email as emailSchema } from '@/lib/contracts/account';
import { ApiError } from '@/lib/contracts/errors';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import { setPassword } from '@/lib/server/identity/auth/account';
import { hasSecondFactor, NO_SECOND_FACTOR } from '@/lib/server/identity/auth/one-time-codes';
import { requireRank } from '@/lib/server/identity/members/member-record';
import { findMember } from '@/lib/server/identity/members/members';
import type { User } from '@/lib/server/platform/db/generated/client';
import { OperatorError } from '@/lib/server/platform/operator-error';
import { requireMayReset } from './may-reset';
import { recordAccountChange } from './record-account-change';
import { type ResetLink, signResetLink, verifyResetLink } from './reset-link';

const OPERATOR = { email: 'sluice' };

const lapsed = (): ApiError => new ApiError('not_found', 'This link was used or has expired. Ask for a new one.');

/** The operator's reset, which gives the new password. */
export async function resetPassword(runtime: Runtime, address: string): Promise<string> {
  const email = emailSchema.safeParse(address).data ?? '';
  const user = await runtime.db.user.findUnique({ where: { email } });
  if (!user)
    throw new OperatorError(
      `No account has the email ${address}. Check it, and that DATABASE_URL or SLUICE_DATA_DIR is the server's.`,
    );
  await recordAccountChange(runtime, user.id, 'reset_password', OPERATOR);
  const password = randomBytes(12).toString('hex');
  await setPassword(runtime, user, password);
  return password;
}

export async function createResetLink(
  { runtime, workspaceId, actor }: Scope,
  memberId: string,
): ReturnType<typeof signResetLink> {
  const { user_id, role } = await findMember(runtime.db, workspaceId, memberId);
  requireRank(actor, role);
  if (!user_id) throw new ApiError('conflict', 'This person has not joined yet, so they have no password to reset.');
  const user = await runtime.db.user.findUniqueOrThrow({ where: { id: user_id } });
  const by = { user_id: actor.user_id, email: actor.email, token_id: actor.token_id };
  await requireMayReset(runtime.db, by, user);
  await recordAccountChange(runtime, user_id, 'make_reset_link', by);
  return signResetLink(runtime.env, { email: user.email, by });
}

/** Any new password ends every link made before it. */
export async function openResetLink({ db, env }: Runtime, secret: string): Promise<{ link: ResetLink; user: User }> {
  const link = await verifyResetLink(env, secret);
  if (!link) throw lapsed();
  const user = await db.user.findUnique({ where: { email: link.email } });
  if (!user) throw new ApiError('not_found', `No account has the email ${link.email}.`);
  if (user.password_set_at.getTime() >= link.madeAt) throw lapsed();
  if (link.by) await requireMayReset(db, link.by, user);
  return { link, user };
}

export async function redeemResetLink(runtime: Runtime, secret: string, password: string): Promise<void> {
  const { link, user } = await openResetLink(runtime, secret);
  const { id, password_set_at } = user;
  // The link may have been made by a clock that is ahead of this one.
  const spent = { password_set_at: new Date(Math.max(Date.now(), link.madeAt)) };
  if ((await runtime.db.user.updateMany({ where: { id, password_set_at }, data: spent })).count === 0) throw lapsed();
  await recordAccountChange(runtime, id, 'reset_password', link.by ?? OPERATOR);
  await setPassword(runtime, user, password);
  if (!link.removesSecondFactor || !hasSecondFactor(user)) return;
  await recordAccountChange(runtime, id, 'remove_second_factor', OPERATOR);
  await runtime.db.user.update({ where: { id }, data: NO_SECOND_FACTOR });
}
