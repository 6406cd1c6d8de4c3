'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { Button } from '@/components/ui/button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import type { OpenAccount } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { signInWithSso } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import { can } from '@/lib/contracts/roles';
import { signInEndpoints } from '@/lib/contracts/sign-in';

/** Stands in for the console when its reader used a password. `children` are the ways to leave. */
export function SsoRequired({ account, children }: { account: OpenAccount; children: ReactNode }): ReactNode {
  const { user, workspace } = account;
  const confirm = useConfirm();
  const ssoName = useApi(accountEndpoints.signInOptions).data?.sso_name;
  const allow = useApiMutation(signInEndpoints.allowPasswords, { success: 'Passwords are allowed again' });

  async function askToAllow(): Promise<void> {
    const description = 'Use this if the identity provider fails. It applies to every member, and is in the audit log.';
    if (await confirm({ title: 'Allow passwords again?', description, confirmLabel: 'Allow', destructive: true }))
      allow.mutate({ body: { workspace_id: workspace.id } });
  }

  return (
    <EmptyState
      icon={KeyRound}
      title={`${workspace.name} requires single sign-on`}
      description={`You signed in with a password. Continue as ${user.email} at your identity provider.`}
      action={
        <>
          {ssoName && (
            <Button variant="primary" onClick={() => signInWithSso(location.href)}>
              Continue with {ssoName}
            </Button>
          )}
          {can(workspace, 'workspace:own') && (
            <Button loading={allow.isPending} onClick={() => void askToAllow()}>
              Allow passwords again
            </Button>
          )}
          {children}
        </>
      }
    />
  );
}
