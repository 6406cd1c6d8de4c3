// A link is signed and not stored, so that an operator can make one while the server holds the embedded database.
import { hkdfSync } from 'node:crypto';
import { jwtVerify, SignJWT } from 'jose';
import { RESET_LINK_HOURS } from '@/lib/contracts/sign-in';
import type { Author } from '@/lib/engine/model/entries';
import { HOUR_MS } from '@/lib/engine/model/units';
import type { Env } from '@/lib/server/platform/env';
import { OperatorError } from '@/lib/server/platform/operator-error';
import { findRootSecret } from '@/lib/server/platform/secrets/root-secret';

export interface ResetGrant {
  email: string;
  /** The Admin who made the link. An operator's link has none. */
  by?: Author & { user_id: string };
  removesSecondFactor?: boolean;
}

export type ResetLink = ResetGrant & { madeAt: number };

function signingKey(env: Env): Uint8Array {
  const root = findRootSecret(env);
  if (!root)
    throw new OperatorError("There is no root secret here. Set SLUICE_SECRET or SLUICE_DATA_DIR to the server's.");
  return new Uint8Array(hkdfSync('sha256', root, '', 'password-reset-links', 32));
}

export async function signResetLink(env: Env, grant: ResetGrant): Promise<{ reset_url: string; expires_at: Date }> {
  const madeAt = Date.now();
  const expires_at = new Date(madeAt + RESET_LINK_HOURS * HOUR_MS);
  const secret = await new SignJWT({ ...grant, madeAt })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime(expires_at)
    .sign(signingKey(env));
  return { reset_url: `${env.publicUrl}/reset-password#${secret}`, expires_at };
}

export function verifyResetLink(env: Env, secret: string): Promise<ResetLink | undefined> {
  return jwtVerify<ResetLink>(secret, signingKey(env), { algorithms: ['HS256'] }).then(
    ({ payload }) => payload,
    () => undefined,
  );
}
