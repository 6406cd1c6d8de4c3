import { randomBytes } from 'node:crypto';
import { Secret, TOTP } from 'otpauth';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import type { User } from '@/lib/server/platform/db/generated/client';
import { limitFailures } from './attempts';

const FAILURES = 5;
const RECOVERY_CODES = 10;

/** A secret counts once a code of it has been accepted. */
export const hasSecondFactor = ({ totp_step }: User): boolean => totp_step !== null;
export const NO_SECOND_FACTOR = { totp_secret: null, totp_step: null, recovery_codes: [] };

/** Apps show a code in groups, and people type it so. */
const bare = (code: string): string => code.normalize('NFKC').replace(/[\s-]/g, '').toLowerCase();
const contextOf = (userId: string): string => `totp:${userId}`;
const digestOf = ({ keyring }: Runtime, userId: string, code: string): string =>
  keyring.digest('recovery-code', `${userId} ${bare(code)}`);

export function newTotpSecret(
  { keyring }: Runtime,
  { id, email }: SignedInUser,
): { secret: string; uri: string; sealed: string } {
  const totp = new TOTP({ issuer: 'Sluice', label: email });
  const secret = totp.secret.base32;
  return { secret, uri: totp.toString(), sealed: keyring.encrypt(secret, contextOf(id)) };
}

export function newRecoveryCodes(runtime: Runtime, userId: string): { codes: string[]; digests: string[] } {
  const newCode = (): string => [1, 2, 3, 4].map(() => randomBytes(2).toString('hex')).join('-');
  const codes = Array.from({ length: RECOVERY_CODES }, newCode);
  return { codes, digests: codes.map((code) => digestOf(runtime, userId, code)) };
}

/** Steps only rise, so a code that someone has watched being typed is of no use to them. */
async function spendAppCode({ db, keyring }: Runtime, { id, totp_secret }: User, token: string): Promise<boolean> {
  if (totp_secret === null) return false;
  const totp = new TOTP({ secret: Secret.fromBase32(keyring.decrypt(totp_secret, contextOf(id))) });
  const timestamp = Date.now();
  const drift = totp.validate({ token, timestamp, window: 1 });
  if (drift === null) return false;
  const totp_step = totp.counter({ timestamp }) + drift;
  const where = { id, totp_secret, OR: [{ totp_step: null }, { totp_step: { lt: totp_step } }] };
  return (await db.user.updateMany({ where, data: { totp_step } })).count > 0;
}

async function spendRecoveryCode(runtime: Runtime, { id }: User, code: string): Promise<boolean> {
  const digest = digestOf(runtime, id, code);
  const spent = await runtime.db.$executeRaw`
    UPDATE users SET recovery_codes = array_remove(recovery_codes, ${digest})
    WHERE id = ${id} AND ${digest} = ANY(recovery_codes)`;
  return spent > 0;
}

/** Whether the code was good. Failures are counted apart from passwords, so that a reset buys no more guesses. */
export function spendCode(runtime: Runtime, user: User, typed: string): Promise<boolean> {
  const code = bare(typed);
  const spend = /^\d{6}$/.test(code) ? spendAppCode : spendRecoveryCode;
  return limitFailures(runtime, 'codes', { [`code:${user.id}`]: FAILURES }, async () => {
    const isGood = await spend(runtime, user, code);
    if (!isGood) runtime.logger.warn({ user_id: user.id }, 'wrong code');
    return isGood;
  });
}
