import { ApiError, invalidField } from '@/lib/contracts/errors';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import { requirePassword } from '@/lib/server/identity/auth/check-password';
import {
  hasSecondFactor,
  newRecoveryCodes,
  newTotpSecret,
  NO_SECOND_FACTOR,
  spendCode,
} from '@/lib/server/identity/auth/one-time-codes';
import { sessionIdOf } from '@/lib/server/identity/auth/sessions';
import type { User } from '@/lib/server/platform/db/generated/client';
import type { Incoming } from '@/lib/server/platform/http/message';
import { recordAccountChange } from './record-account-change';

const alreadyOn = (): ApiError => new ApiError('conflict', 'You have a second factor. Remove it to add another.');

async function requireCode(runtime: Runtime, user: User, code: string): Promise<void> {
  if (!(await spendCode(runtime, user, code))) throw invalidField('code', 'is wrong or has been used');
}

export async function beginSecondFactor(
  runtime: Runtime,
  request: Incoming,
  user: SignedInUser,
  password: string,
): Promise<{ secret: string; uri: string }> {
  await requirePassword(runtime, request, user.email, password);
  const { secret, uri, sealed } = newTotpSecret(runtime, user);
  const where = { id: user.id, totp_step: null };
  if ((await runtime.db.user.updateMany({ where, data: { totp_secret: sealed } })).count === 0) throw alreadyOn();
  return { secret, uri };
}

export async function confirmSecondFactor(
  runtime: Runtime,
  request: Incoming,
  { id, email }: SignedInUser,
  code: string,
): Promise<{ recovery_codes: string[] }> {
  const { db } = runtime;
  const user = await db.user.findUniqueOrThrow({ where: { id } });
  if (hasSecondFactor(user)) throw alreadyOn();
  if (user.totp_secret === null) throw new ApiError('conflict', 'Get a secret for your authenticator app first.');
  await requireCode(runtime, user, code);
  const { codes, digests } = newRecoveryCodes(runtime, id);
  await db.user.update({ where: { id }, data: { recovery_codes: digests } });
  await db.session.deleteMany({ where: { user_id: id, id: { not: await sessionIdOf(runtime, request) } } });
  await recordAccountChange(runtime, id, 'add_second_factor', { user_id: id, email }, false);
  return { recovery_codes: codes };
}

export async function removeSecondFactor(
  runtime: Runtime,
  request: Incoming,
  { id, email }: SignedInUser,
  { password, code }: { password: string; code: string },
): Promise<void> {
  const user = await requirePassword(runtime, request, email, password);
  if (!hasSecondFactor(user)) throw new ApiError('conflict', 'You have no second factor.');
  await requireCode(runtime, user, code);
  await recordAccountChange(runtime, id, 'remove_second_factor', { user_id: id, email });
  await runtime.db.user.update({ where: { id }, data: NO_SECOND_FACTOR });
}
