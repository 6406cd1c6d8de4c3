import { email as emailSchema } from '@/lib/contracts/account';
import { RESET_LINK_HOURS } from '@/lib/contracts/sign-in';
import { signResetLink } from '@/lib/server/identity/sign-in/reset-link';
import { resetPassword } from '@/lib/server/identity/sign-in/reset-password';
import { openRuntime } from '@/lib/server/main/open-runtime';
import { readEnv } from '@/lib/server/platform/env';
import { createLogger } from '@/lib/server/platform/logger';
import { OperatorError } from '@/lib/server/platform/operator-error';

/** Needs the root secret and not the database, which a running server may hold. */
export async function resetLinkCommand(address: string, options: { removeSecondFactor?: boolean }): Promise<void> {
  const email = emailSchema.safeParse(address).data;
  if (!email) throw new OperatorError(`${address} is not an email address.`);
  const { reset_url } = await signResetLink(readEnv(), { email, removesSecondFactor: options.removeSecondFactor });
  console.error(`Send this to ${email} privately. It works once, within ${RESET_LINK_HOURS} hours:`);
  console.log(reset_url);
}

/** The password is made here, so that none is ever typed into a shell's history. It alone goes to standard output. */
export async function resetPasswordCommand(email: string): Promise<void> {
  const { runtime, close } = await openRuntime(readEnv(), createLogger('silent'));
  try {
    const password = await resetPassword(runtime, email);
    console.error(`${email} is signed out everywhere. Sign in with this password, then change it under Account:`);
    console.log(password);
  } finally {
    await close();
  }
}
