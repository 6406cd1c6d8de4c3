import { invalidField } from '@/lib/contracts/errors';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { User } from '@/lib/server/platform/db/generated/client';
import type { Incoming } from '@/lib/server/platform/http/message';
import { limitFailures } from './attempts';
import { clientAddress } from './client-address';
import { verifyPassword } from './passwords';

/** One address cannot lock an account for everyone: it is stopped well before the account's own limit. */
const FAILURES = { address: 50, accountFromAddress: 10, account: 100 };

export function accountSubject({ keyring }: Runtime, email: string): string {
  return `account:${keyring.digest('sign-in', email)}`;
}

/** The user, if the password is theirs. An unknown email is throttled and timed like a known one. */
export function checkPassword(
  runtime: Runtime,
  request: Incoming,
  email: string,
  password: string,
): Promise<User | null> {
  const { db, env, logger } = runtime;
  const address = clientAddress(request, env.trustedProxies);
  const account = accountSubject(runtime, email);
  const limits = {
    [`address:${address}`]: FAILURES.address,
    [`${account}:${address}`]: FAILURES.accountFromAddress,
    [account]: FAILURES.account,
  };
  return limitFailures(runtime, 'passwords', limits, async () => {
    const user = await db.user.findUnique({ where: { email } });
    if (await verifyPassword(password, user?.password_hash)) return user;
    logger.warn({ address, user_id: user?.id }, 'wrong password');
    return null;
  });
}

/** For a change that a borrowed browser must not be able to make. */
export async function requirePassword(
  runtime: Runtime,
  request: Incoming,
  email: string,
  password: string,
  field = 'password',
): Promise<User> {
  const user = await checkPassword(runtime, request, email, password);
  if (!user) throw invalidField(field, 'is not your password');
  return user;
}
