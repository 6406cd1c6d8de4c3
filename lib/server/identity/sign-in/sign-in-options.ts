import type { AuthOptions } from 'next-auth';
import type { CredentialsConfig } from 'next-auth/providers/credentials';
import { z } from 'zod';
import { email, type SignInFailure } from '@/lib/contracts/account';
import { assertSound } from '@/lib/contracts/validate';
import type { Runtime } from '@/lib/server/decision/runtime';
import { checkPassword } from '@/lib/server/identity/auth/check-password';
import { hasSecondFactor, spendCode } from '@/lib/server/identity/auth/one-time-codes';
import {
  openSession,
  SESSION_SECONDS,
  sessionCookieName,
  sessionSecret,
  usesTls,
} from '@/lib/server/identity/auth/sessions';
import type { Incoming } from '@/lib/server/platform/http/message';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import { admitSsoUser } from './sso';
import type { SsoPerson } from './sso-claims';
import { ssoProvider } from './sso-provider';

const credentials = z.object({ email, password: z.string().max(1024), code: z.string().max(100).optional() });

/** next-auth puts a thrown message in the address bar, so only an error's code may leave. */
function asCode(runtime: Runtime): (error: unknown) => never {
  return (error) => {
    throw new Error(toApiError(runtime, error).code);
  };
}

function passwordProvider(runtime: Runtime, request: Incoming): CredentialsConfig {
  async function authorize(form: unknown): Promise<{ id: string } | SignInFailure | null> {
    const given = credentials.safeParse(form).data;
    if (!given) return null;
    assertSound(given);
    const user = await checkPassword(runtime, request, given.email, given.password);
    if (!user || !hasSecondFactor(user)) return user;
    if (!given.code) return 'code_needed';
    return (await spendCode(runtime, user, given.code)) ? user : 'wrong_code';
  }
  return {
    id: 'password',
    name: 'Password',
    type: 'credentials',
    credentials: {},
    async authorize(form) {
      const admitted = await authorize(form).catch(asCode(runtime));
      if (typeof admitted === 'string') throw new Error(admitted);
      return admitted;
    },
  };
}

export function signInOptions(runtime: Runtime, request: Incoming): AuthOptions {
  const { db, env, logger } = runtime;
  const secure = usesTls(runtime);
  const refusal = (failure: SignInFailure): string => `/sign-in?error=${failure}`;
  return {
    secret: sessionSecret(runtime),
    providers: [passwordProvider(runtime, request), ...(env.oidc ? [ssoProvider(runtime, env.oidc)] : [])],
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    cookies: {
      sessionToken: {
        name: sessionCookieName(runtime),
        options: { httpOnly: true, sameSite: 'lax', path: '/', secure },
      },
    },
    pages: { signIn: '/sign-in', signOut: '/sign-in', error: '/sign-in' },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== 'sso') return true;
        const admitted = await admitSsoUser(runtime, request, user.id, profile as SsoPerson).catch(asCode(runtime));
        if (typeof admitted === 'string') return refusal(admitted);
        // next-auth hands this same object to `jwt`.
        user.id = admitted.id;
        return true;
      },
      async jwt({ token, user, account, trigger }) {
        if (trigger !== 'signIn' && trigger !== 'signUp') return token;
        logger.info({ user_id: user.id }, 'signed in');
        return { sub: await openSession(runtime, user.id, account?.provider === 'sso') };
      },
    },
    events: {
      async signOut({ token }) {
        await db.session.deleteMany({ where: { id: token?.sub ?? '' } });
      },
    },
    logger: {
      // Its metadata can hold tokens.
      error: (code, cause) =>
        logger.warn({ code, cause: (cause instanceof Error ? cause : cause.error)?.message }, 'sign-in failed'),
      warn: (code) => logger.warn({ code }, 'sign-in warning'),
      debug: () => undefined,
    },
  };
}
