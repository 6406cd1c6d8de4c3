import { signIn } from 'next-auth/react';
import type { SignInFailure } from '@/lib/contracts/account';

const FAILURES: Record<SignInFailure | 'CredentialsSignin' | 'rate_limited' | 'unavailable', string> = {
  CredentialsSignin: 'The email or password is wrong.',
  rate_limited: 'Too many wrong passwords or codes. Try again in 15 minutes.',
  unavailable: 'Sluice cannot reach its database. Try again shortly.',
  unverified_email: 'Your identity provider did not give a verified email address.',
  not_invited: 'Your email has no open invitation. Ask an Admin to invite you.',
  not_linked: 'This email already has an account. Sign in with its password, then link single sign-on under Account.',
  other_email:
    'Your identity provider gave another email than that of the account you are signed in to, so nothing was linked. Sign on with the same email, or sign out first.',
  linked_elsewhere:
    'That identity belongs to another account, so nothing was linked. Sign out first to use that account.',
  other_identity:
    'This email’s account is linked to another identity at the provider. Ask whoever runs this server for a reset link, then link it again.',
  code_needed: 'Enter the code from your authenticator app.',
  wrong_code: 'The code is wrong or has been used.',
};

/** The code comes from the address bar, so it is never shown itself. */
export function describeSignInFailure(code: string): string {
  return Object.hasOwn(FAILURES, code)
    ? FAILURES[code as keyof typeof FAILURES]
    : 'Signing in did not finish. Try again; if it keeps failing, the server log has the cause.';
}

/** The password was right, and the account has a second factor. */
export class CodeNeeded extends Error {}

export async function signInWithPassword(email: string, password: string, code = ''): Promise<void> {
  const answer = await signIn('password', { email, password, code, redirect: false, callbackUrl: '/' });
  if (answer?.error === 'code_needed') throw new CodeNeeded(FAILURES.code_needed);
  if (!answer?.ok || answer.error) throw new Error(describeSignInFailure(answer?.error ?? ''));
}

export function signInWithSso(returnTo: string): void {
  void signIn('sso', { callbackUrl: pageWithin(location.origin, returnTo) });
}

/** Where to go after signing in. An address elsewhere would let a crafted link forward people to another site. */
export function pageWithin(origin: string, wanted: string | null): string {
  const target = wanted && URL.canParse(wanted, origin) ? new URL(wanted, origin) : undefined;
  return target?.origin === origin && target.href.startsWith(`${origin}/`) ? target.href : `${origin}/firewall`;
}
