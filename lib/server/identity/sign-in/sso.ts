import type { SignInFailure } from '@/lib/contracts/account';
import type { Runtime } from '@/lib/server/decision/runtime';
import { findSignedInUser } from '@/lib/server/identity/auth/sessions';
import { claimInvitation, openInvitations } from '@/lib/server/identity/members/accept-invitation';
import type { User } from '@/lib/server/platform/db/generated/client';
import type { Incoming } from '@/lib/server/platform/http/message';
import { newId } from '@/lib/server/platform/ids';
import type { SsoPerson } from './sso-claims';

/** Sluice never verifies an email itself, so a matching email links an account only while its holder is signed in. */
async function accountFor(
  runtime: Runtime,
  request: Incoming,
  sso_subject: string,
  { email, name }: SsoPerson,
): Promise<User | SignInFailure> {
  const { db } = runtime;
  const signedIn = await findSignedInUser(runtime, request);
  const known = await db.user.findUnique({ where: { sso_subject } });
  const isLinking = signedIn !== null && signedIn.sso_subject === null;
  if (known) return isLinking ? 'linked_elsewhere' : known;
  if (!email) return 'unverified_email';
  if (signedIn?.email === email) return db.user.update({ where: { id: signedIn.id }, data: { sso_subject } });
  if (isLinking) return 'other_email';
  const existing = await db.user.findUnique({ where: { email } });
  if (existing) return existing.password_hash === null ? 'other_identity' : 'not_linked';
  const invitations = await openInvitations(runtime, { email });
  if (invitations.length === 0) return 'not_invited';
  const user = await db.user.create({ data: { id: newId('usr'), email, name: name ?? email, sso_subject } });
  for (const invitation of invitations) await claimInvitation(runtime, invitation, user.id);
  return user;
}

/** The account of someone whom the provider has vouched for. */
export async function admitSsoUser(
  runtime: Runtime,
  request: Incoming,
  subject: string,
  person: SsoPerson,
): Promise<User | SignInFailure> {
  return accountFor(runtime, request, subject, person);
}
