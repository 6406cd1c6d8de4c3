'use client';

import type { ReactNode } from 'react';
import { callApi } from '@/lib/client/api';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApi } from '@/lib/client/hooks';
import { signInWithPassword } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import type { ResponseOf } from '@/lib/contracts/endpoint';
import { roleName } from '@/lib/contracts/roles';
import { AuthForm, AuthHeading, NewAccountFields, SsoButton } from './auth-form';
import { LinkGate } from './link-gate';
import { PasswordFields } from './sign-in-screen';

type Invitation = ResponseOf<typeof accountEndpoints.readInvitation>;

const FORMS = {
  signed_in: { label: 'Accept invitation', Fields: () => null },
  signed_out: { label: 'Sign in and accept', Fields: PasswordFields },
  none: { label: 'Create account', Fields: NewAccountFields },
};

function InvitationForm({ secret, invitation }: { secret: string; invitation: Invitation }): ReactNode {
  const { email, account, workspace_id, workspace_name, role } = invitation;
  const ssoName = useApi(accountEndpoints.signInOptions).data?.sso_name;
  const { label, Fields } = FORMS[account];
  const needsSso = invitation.sso_required && account === 'none';

  async function submit(valueOf: (name: string) => string): Promise<void> {
    const password = valueOf('password');
    if (account === 'none')
      await callApi(accountEndpoints.acceptInvitation, { body: { secret, password, name: valueOf('name') } });
    if (account !== 'signed_in') await signInWithPassword(email, password, valueOf('code'));
    if (account !== 'none') await callApi(accountEndpoints.join, { body: { secret } });
    openWorkspace(workspace_id);
  }

  return (
    <>
      <AuthHeading title={`Join ${workspace_name}`}>
        {email} is invited with the {roleName(role)} role.
      </AuthHeading>
      {ssoName && account !== 'signed_in' && (
        <SsoButton
          name={ssoName}
          isOnlyWay={needsSso}
          returnTo={account === 'none' ? `/firewall?workspace=${workspace_id}` : location.href}
        />
      )}
      {!needsSso && (
        <AuthForm submitLabel={label} onSubmit={submit}>
          <Fields email={email} />
        </AuthForm>
      )}
    </>
  );
}

export function InvitationScreen(): ReactNode {
  return (
    <LinkGate read={(secret) => callApi(accountEndpoints.readInvitation, { body: { secret } })}>
      {(secret, invitation) => <InvitationForm secret={secret} invitation={invitation} />}
    </LinkGate>
  );
}
