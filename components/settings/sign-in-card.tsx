'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Switch } from '@/components/ui/switch';
import { useCan } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { accountEndpoints } from '@/lib/contracts/account';
import { signInEndpoints } from '@/lib/contracts/sign-in';

export function SignInCard(): ReactNode {
  const can = useCan();
  const confirm = useConfirm();
  const ssoName = useApi(accountEndpoints.signInOptions).data?.sso_name;
  const isRequired = useApi(signInEndpoints.readPolicy).data?.sso_required;
  const update = useApiMutation(signInEndpoints.updatePolicy, { success: 'Saved' });

  async function change(sso_required: boolean): Promise<void> {
    const question = {
      title: 'Require single sign-on?',
      description:
        'Everyone who signed in with a password must sign on at once, you too. Tokens and keys keep working.',
      confirmLabel: 'Require',
    };
    if (!sso_required || (await confirm(question))) update.mutate({ body: { sso_required } });
  }

  return (
    <Card title="Sign-in">
      <Switch
        label="Require single sign-on"
        hint={
          ssoName === null
            ? 'This server has no identity provider. Its operator sets one with the SLUICE_OIDC_* variables.'
            : 'Only an Owner can change this, and can turn it off with their password if the provider fails.'
        }
        checked={isRequired ?? false}
        disabled={!can('workspace:own') || isRequired === undefined || !(ssoName || isRequired) || update.isPending}
        onCheckedChange={(checked) => void change(checked)}
      />
    </Card>
  );
}
