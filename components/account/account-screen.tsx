'use client';

import { type ReactNode, useState } from 'react';
import { SignInsCard } from '@/components/mcp-sign-in/sign-ins-card';
import { NameForm } from '@/components/settings/name-form';
import { PageHeader } from '@/components/shared/page-header';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useAccount } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { signInWithSso } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import { PasswordDialog } from './password-dialog';
import { SecondFactorCard } from './second-factor-card';
import { TokensCard } from './tokens-card';

export function AccountScreen(): ReactNode {
  const { user } = useAccount();
  const ssoName = useApi(accountEndpoints.signInOptions).data?.sso_name;
  const rename = useApiMutation(accountEndpoints.update, { success: 'Name saved' });
  const [changingPassword, setChangingPassword] = useState(false);
  return (
    <>
      <PageHeader title="Account" description={user.email} />
      <Card title="Profile and sign-in">
        <NameForm label="Your name" saved={user.name} permission="tokens:own" mutation={rename} />
        <div className="mt-4 flex flex-wrap items-center gap-2">
          {user.has_password && <Button onClick={() => setChangingPassword(true)}>Change password</Button>}
          {ssoName && user.has_sso && <Badge tone="success">Linked to {ssoName}</Badge>}
          {ssoName && !user.has_sso && <Button onClick={() => signInWithSso('/account')}>Link {ssoName}</Button>}
        </div>
      </Card>
      <SignInsCard />
      {user.has_password && <SecondFactorCard />}
      <TokensCard />
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </>
  );
}
