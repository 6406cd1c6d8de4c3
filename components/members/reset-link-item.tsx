'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionMenuItem } from '@/components/shared/permission-button';
import { showSecret } from '@/components/shared/secret-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import type { Member } from '@/lib/contracts/members';
import type { Permission } from '@/lib/contracts/roles';
import { RESET_LINK_HOURS, signInEndpoints } from '@/lib/contracts/sign-in';

export function ResetLinkItem({ member, permission }: { member: Member; permission: Permission }): ReactNode {
  const create = useApiMutation(signInEndpoints.createResetLink, {
    onSuccess: ({ reset_url }) =>
      showSecret({
        title: `Password reset for ${member.email}`,
        description: `Send it privately: whoever opens it chooses the password. It works once, within ${RESET_LINK_HOURS} hours.`,
        label: 'Reset link',
        secret: reset_url,
      }),
  });
  return (
    <PermissionMenuItem
      permission={permission}
      icon={KeyRound}
      onSelect={() => create.mutate({ params: { id: member.id } })}
    >
      Reset password
    </PermissionMenuItem>
  );
}
