'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { ButtonLink } from '@/components/ui/button';
import { callApi } from '@/lib/client/api';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApi } from '@/lib/client/hooks';
import { RequestError } from '@/lib/client/request-error';
import { signInWithPassword } from '@/lib/client/sign-in';
import { accountEndpoints } from '@/lib/contracts/account';
import type { ResponseOf } from '@/lib/contracts/endpoint';
import { roleName } from '@/lib/contracts/roles';
import { AuthForm, AuthHeading, NewAccountFields, SsoButton } from './auth-form';
import { PasswordFields } from './sign-in-screen';
import { useLinkSecret } from './use-link-secret';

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

  async function submit(valueOf: (name: string) => string): Promise<void> {
    const password = valueOf('password');
    if (account === 'none')
      await callApi(accountEndpoints.acceptInvitation, { body: { secret, password, name: valueOf('name') } });
    if (account !== 'signed_in') await signInWithPassword(email, password);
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
          returnTo={account === 'none' ? `/firewall?workspace=${workspace_id}` : location.href}
        />
      )}
      <AuthForm submitLabel={label} onSubmit={submit}>
        <Fields email={email} />
      </AuthForm>
    </>
  );
}

export function InvitationScreen(): ReactNode {
  const secret = useLinkSecret();
  const invitation = useQuery({
    queryKey: ['invitation', secret],
    enabled: Boolean(secret),
    staleTime: Infinity,
    queryFn: () => callApi(accountEndpoints.readInvitation, { body: { secret: secret ?? '' } }),
  });
  const { error } = invitation;
  if (secret === '' || (error instanceof RequestError && error.status === 404)) {
    return (
      <>
        <AuthHeading title="This link does not work">
          {error?.message ?? 'Part of it is missing. Copy the whole link, including what follows the #.'}
        </AuthHeading>
        <ButtonLink href="/sign-in" size="lg">
          Sign in
        </ButtonLink>
      </>
    );
  }
  return (
    <QueryState query={invitation}>{(data) => <InvitationForm secret={secret ?? ''} invitation={data} />}</QueryState>
  );
}
