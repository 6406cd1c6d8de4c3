import type { Account, accountEndpoints } from '@/lib/contracts/account';
import type { BodyOf } from '@/lib/contracts/endpoint';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import type { Incoming } from '@/lib/server/platform/http/message';
import { accountSubject, requirePassword } from './check-password';
import { hasSecondFactor } from './one-time-codes';
import { hashPassword } from './passwords';
import { findSignedInUser, sessionIdOf } from './sessions';

export async function readAccount(runtime: Runtime, request: Incoming, id: string): Promise<Account> {
  const { db } = runtime;
  const user = await db.user.findUniqueOrThrow({ where: { id } });
  const usedPassword = !(await findSignedInUser(runtime, request))?.by_sso;
  const workspaces = await db.$queryRaw<Account['workspaces']>`
    SELECT w.id, w.name, m.role, m.can_approve, w.sso_required AND ${usedPassword} AS needs_sso
    FROM memberships m JOIN workspaces w ON w.id = m.workspace_id
    WHERE m.user_id = ${id} ORDER BY m.id`;
  return {
    user: {
      id,
      email: user.email,
      name: user.name,
      has_password: user.password_hash !== null,
      has_sso: user.sso_subject !== null,
      has_second_factor: hasSecondFactor(user),
      recovery_codes_left: user.recovery_codes.length,
    },
    workspaces,
  };
}

export async function renameAccount(runtime: Runtime, request: Incoming, id: string, name: string): Promise<Account> {
  await runtime.db.user.update({ where: { id }, data: { name } });
  return readAccount(runtime, request, id);
}

/** Signs out every browser but the one kept, ends the reset links made so far, and lifts any lockout. */
export async function setPassword(
  runtime: Runtime,
  user: SignedInUser,
  password: string,
  keptSession?: string,
): Promise<void> {
  const { db } = runtime;
  const password_hash = await hashPassword(password);
  const now = new Date();
  await db.$transaction([
    db.user.update({ where: { id: user.id }, data: { password_hash } }),
    db.user.updateMany({ where: { id: user.id, password_set_at: { lt: now } }, data: { password_set_at: now } }),
    db.session.deleteMany({ where: { user_id: user.id, id: { not: keptSession } } }),
    db.signInCounter.deleteMany({ where: { subject: { startsWith: accountSubject(runtime, user.email) } } }),
  ]);
}

export async function changePassword(
  runtime: Runtime,
  request: Incoming,
  user: SignedInUser,
  body: BodyOf<typeof accountEndpoints.changePassword>,
): Promise<void> {
  await requirePassword(runtime, request, user.email, body.current_password, 'current_password');
  await setPassword(runtime, user, body.new_password, await sessionIdOf(runtime, request));
}
