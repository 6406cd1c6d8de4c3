'use client';

import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { ButtonLink } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { callApi } from '@/lib/client/api';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApi } from '@/lib/client/hooks';
import { signInWithPassword } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import { AuthForm, AuthHeading, NewAccountFields } from './auth-form';
import { SetupLinkNeeded } from './sign-in-screen';
import { useLinkSecret } from './use-link-secret';

function SetupForm({ secret }: { secret: string }): ReactNode {
  async function submit(valueOf: (name: string) => string): Promise<void> {
    const password = valueOf('password');
    const { email, workspace_id } = await callApi(accountEndpoints.setUp, {
      body: { secret, password, name: valueOf('name'), email: valueOf('email'), workspace_name: valueOf('workspace') },
    });
    await signInWithPassword(email, password);
    openWorkspace(workspace_id);
  }
  return (
    <>
      <AuthHeading title="Set up Sluice">Create the owner’s account and a first workspace.</AuthHeading>
      <AuthForm submitLabel="Create account" onSubmit={submit}>
        <NewAccountFields />
        <Field label="Workspace">
          <Input name="workspace" required defaultValue="Default" />
        </Field>
      </AuthForm>
    </>
  );
}

export function SetupScreen(): ReactNode {
  const secret = useLinkSecret();
  const options = useApi(accountEndpoints.signInOptions);
  return (
    <QueryState query={options}>
      {({ needs_setup }) => {
        if (needs_setup) return secret ? <SetupForm secret={secret} /> : <SetupLinkNeeded />;
        return (
          <>
            <AuthHeading title="Sluice is already set up">This link has been used.</AuthHeading>
            <ButtonLink href="/sign-in" variant="primary" size="lg">
              Sign in
            </ButtonLink>
          </>
        );
      }}
    </QueryState>
  );
}
