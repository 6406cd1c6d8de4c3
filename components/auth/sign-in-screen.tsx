'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useApi } from '@/lib/client/hooks';
import { describeSignInFailure, pageWithin, signInWithPassword } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import { AuthForm, AuthHeading, SsoButton } from './auth-form';

export function SetupLinkNeeded(): ReactNode {
  return (
    <AuthHeading title="Open the set-up link">
      Sluice has no owner yet. The terminal where it started shows a one-time link that creates one.
    </AuthHeading>
  );
}

export function PasswordFields({ email }: { email?: string }): ReactNode {
  return (
    <>
      <Field label="Email">
        <Input
          name="email"
          inputMode="email"
          required
          autoComplete="username"
          autoFocus={!email}
          defaultValue={email}
        />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" required autoComplete="current-password" />
      </Field>
    </>
  );
}

export function SignInScreen(): ReactNode {
  const query = useSearchParams();
  const options = useApi(accountEndpoints.signInOptions);
  const next = query.get('next');
  const error = query.get('error');

  async function submit(valueOf: (name: string) => string): Promise<void> {
    await signInWithPassword(valueOf('email'), valueOf('password'), valueOf('code'));
    location.assign(pageWithin(location.origin, next));
  }

  return (
    <QueryState query={options}>
      {({ needs_setup, sso_name }) =>
        needs_setup ? (
          <SetupLinkNeeded />
        ) : (
          <>
            <AuthHeading title="Sign in" />
            {sso_name && <SsoButton name={sso_name} returnTo={next ?? '/firewall'} />}
            <AuthForm submitLabel="Sign in" onSubmit={submit} notice={error ? describeSignInFailure(error) : undefined}>
              <PasswordFields />
            </AuthForm>
            <p className="text-xs text-fg-muted">
              Forgot your password? Ask an Admin for a reset link. Whoever runs this server can also make one with{' '}
              <code className="font-mono whitespace-nowrap">sluice admin reset-link</code>.
            </p>
          </>
        )
      }
    </QueryState>
  );
}
