'use client';

import { type ReactNode, useState } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { callApi } from '@/lib/client/api';
import { signInEndpoints } from '@/lib/contracts/sign-in';
import { AuthForm, AuthHeading, NewPasswordFields } from './auth-form';
import { LinkGate } from './link-gate';

function ResetForm({ secret, email }: { secret: string; email: string }): ReactNode {
  const [isDone, setDone] = useState(false);
  async function submit(valueOf: (name: string) => string): Promise<void> {
    await callApi(signInEndpoints.redeemResetLink, { body: { secret, password: valueOf('password') } });
    setDone(true);
  }
  return isDone ? (
    <>
      <AuthHeading title="Password changed">Every browser of {email} is signed out.</AuthHeading>
      <ButtonLink href="/sign-in" variant="primary" size="lg">
        Sign in
      </ButtonLink>
    </>
  ) : (
    <>
      <AuthHeading title="Choose a new password" />
      <AuthForm submitLabel="Change password" onSubmit={submit}>
        <NewPasswordFields email={email} />
      </AuthForm>
    </>
  );
}

export function ResetPasswordScreen(): ReactNode {
  return (
    <LinkGate read={(secret) => callApi(signInEndpoints.readResetLink, { body: { secret } })}>
      {(secret, { email }) => <ResetForm key={secret} secret={secret} email={email} />}
    </LinkGate>
  );
}
