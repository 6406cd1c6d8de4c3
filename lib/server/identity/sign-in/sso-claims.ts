import { z } from 'zod';
import { displayName, email } from '@/lib/contracts/account';
import type { OidcEnv } from '@/lib/server/platform/env';

type Claims = Record<string, unknown>;

export interface SsoPerson {
  sub: string;
  /** Only one that the provider vouches for. */
  email?: string;
  name?: string;
  /** Absent unless a claim is configured for them. */
  groups?: string[];
}

const emailClaims = z.object({ email, email_verified: z.union([z.boolean(), z.stringbool()]).nullish() });
/** Some providers send a lone group bare. */
const groupNames = z.union([z.array(z.string()), z.string().transform((name) => [name])]);

/** A mark counts only for the email beside it, and a denial from either source stands. */
function vouchedEmail(sources: Claims[], trustEmails: boolean): string | undefined {
  const stated = sources.flatMap((claims) => emailClaims.safeParse(claims).data ?? []);
  const undenied = stated.filter(
    ({ email }) => !stated.some((one) => one.email === email && one.email_verified === false),
  );
  return (undenied.find((one) => one.email_verified) ?? (trustEmails ? undenied[0] : undefined))?.email;
}

/** Providers differ in which claims they put in the ID token and which in userinfo, so neither replaces the other. */
export function readPerson(
  idToken: Claims & { sub: string },
  userinfo: Claims,
  { trustEmails, groupsClaim }: Pick<OidcEnv, 'trustEmails' | 'groupsClaim'>,
): SsoPerson {
  const sources = [idToken, userinfo];
  const groupsIn = (claim: string): string[] => sources.flatMap((one) => groupNames.safeParse(one[claim]).data ?? []);
  return {
    sub: idToken.sub,
    email: vouchedEmail(sources, trustEmails),
    name: sources.map(({ name }) => displayName.safeParse(name).data).find(Boolean),
    groups: groupsClaim === undefined ? undefined : [...new Set(groupsIn(groupsClaim))],
  };
}
