import type { SignInFailure } from '@/lib/contracts/account';
import type { Runtime } from '@/lib/server/decision/runtime';
import { findSignedInUser } from '@/lib/server/identity/auth/sessions';
import { claimInvitation, openInvitations } from '@/lib/server/identity/members/accept-invitation';
import { setGroupsFromClaim } from '@/lib/server/identity/members/claimed-groups';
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

/** The account of someone whom the provider has vouched for, with the places and groups that it gives them. */
export async function admitSsoUser(
  runtime: Runtime,
  request: Incoming,
  subject: string,
  person: SsoPerson,
): Promise<User | SignInFailure> {
  const user = await accountFor(runtime, request, subject, person);
  if (typeof user === 'string') return user;
  // The account's email may since have passed to someone else at the provider, along with what was provisioned for it.
  if (person.email === user.email)
    for (const place of await openInvitations(runtime, { email: user.email, provisioned: true }))
      await claimInvitation(runtime, place, user.id);
  if (person.groups) await setGroupsFromClaim(runtime, user, person.groups);
  return user;
}
