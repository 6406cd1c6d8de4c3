import type { OAuthConfig } from 'next-auth/providers/oauth';
import { z } from 'zod';
import { displayName, email, type SignInFailure } from '@/lib/contracts/account';
import type { Runtime } from '@/lib/server/decision/runtime';
import { findSignedInUser } from '@/lib/server/identity/auth/sessions';
import { claimInvitation, openInvitations } from '@/lib/server/identity/members/accept-invitation';
import type { User } from '@/lib/server/platform/db/generated/client';
import type { OidcEnv } from '@/lib/server/platform/env';
import type { Incoming } from '@/lib/server/platform/http/message';
import { newId } from '@/lib/server/platform/ids';
import { proxyAgentFor } from '@/lib/server/platform/outbound/proxy-agent';
import type { ProxySettings } from '@/lib/server/platform/proxy-settings';

const profileClaims = z.object({
  email,
  email_verified: z.union([z.boolean(), z.stringbool()]).optional(),
  name: displayName.optional().catch(undefined),
});

export function ssoProvider(
  { issuer, clientId, clientSecret, name }: OidcEnv,
  proxies: ProxySettings,
): OAuthConfig<{ sub: string }> {
  return {
    id: 'sso',
    name,
    type: 'oauth',
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    httpOptions: { agent: proxyAgentFor(proxies, issuer) },
    clientId,
    clientSecret,
    authorization: { params: { scope: 'openid email profile' } },
    idToken: true,
    checks: ['pkce', 'state', 'nonce'],
    // A conforming provider may leave the email out of the ID token.
    userinfo: {
      request: ({ client, tokens }) => client.userinfo(tokens as Parameters<typeof client.userinfo>[0]),
    },
    profile: ({ sub }) => ({ id: `${issuer} ${sub}` }),
  };
}

/**
 * The account of someone whom the provider has vouched for. Sluice never verifies an email itself, so a matching
 * email links an existing account only while its holder is signed in; anyone else needs an invitation.
 */
export async function admitSsoUser(
  runtime: Runtime,
  request: Incoming,
  sso_subject: string,
  profile: unknown,
): Promise<User | SignInFailure> {
  const { db } = runtime;
  const known = await db.user.findUnique({ where: { sso_subject } });
  if (known) return known;
  const claims = profileClaims.safeParse(profile).data;
  if (!claims || !(claims.email_verified ?? runtime.env.oidc?.trustEmails)) return 'unverified_email';
  const { email, name = email } = claims;
  const existing = await db.user.findUnique({ where: { email } });
  if (existing) {
    if ((await findSignedInUser(runtime, request))?.id !== existing.id) return 'not_linked';
    return db.user.update({ where: { email }, data: { sso_subject } });
  }
  const invitations = await openInvitations(runtime, { email });
  if (invitations.length === 0) return 'not_invited';
  const user = await db.user.create({ data: { id: newId('usr'), email, name, sso_subject } });
  for (const invitation of invitations) await claimInvitation(runtime, invitation, user.id);
  return user;
}
