import { parse } from 'cookie';
import { decode } from 'next-auth/jwt';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import type { Incoming } from '@/lib/server/platform/http/message';
import { newSecret } from '@/lib/server/platform/secrets/new-secret';

export const SESSION_SECONDS = 7 * 86_400;

export type SessionUser = SignedInUser & { sso_subject: string | null; by_sso: boolean };

export function cookiesOf(request: Incoming): Record<string, string | undefined> {
  return parse(request.header('cookie') ?? '');
}

export function usesTls({ env }: Runtime): boolean {
  return env.publicUrl.startsWith('https:');
}

/** The prefix stops a sibling domain from planting a session of its own. */
export function sessionCookieName(runtime: Runtime): string {
  return `${usesTls(runtime) ? '__Host-' : ''}sluice_session`;
}

export function sessionSecret({ keyring }: Runtime): string {
  return keyring.key('sessions').toString('base64url');
}

export async function openSession({ db }: Runtime, userId: string, by_sso: boolean): Promise<string> {
  const id = newSecret().text;
  await db.session.create({
    data: { id, user_id: userId, by_sso, expires_at: new Date(Date.now() + SESSION_SECONDS * 1000) },
  });
  return id;
}

export async function sessionIdOf(runtime: Runtime, request: Incoming): Promise<string | undefined> {
  const token = cookiesOf(request)[sessionCookieName(runtime)];
  const claims = await decode({ token, secret: sessionSecret(runtime) }).catch(() => null);
  return claims?.sub;
}

export async function findSignedInUser(runtime: Runtime, request: Incoming): Promise<SessionUser | null> {
  const id = await sessionIdOf(runtime, request);
  if (id === undefined) return null;
  const [user] = await runtime.db.$queryRaw<SessionUser[]>`
    SELECT u.id, u.email, u.sso_subject, s.by_sso FROM sessions s JOIN users u ON u.id = s.user_id
    WHERE s.id = ${id} AND s.expires_at > now()`;
  return user ?? null;
}

export async function endSession(runtime: Runtime, request: Incoming): Promise<void> {
  await runtime.db.session.deleteMany({ where: { id: (await sessionIdOf(runtime, request)) ?? '' } });
}
