'use client';

import { Star, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { PermissionMenuItem } from '@/components/shared/permission-button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { policyEndpoints, type PolicyView } from '@/lib/contracts/policies';

export function PolicyMenu({ policy: { id, name, rule_count, shadow_mode } }: { policy: PolicyView }): ReactNode {
  const router = useRouter();
  const confirm = useConfirm();
  const promote = useApiMutation(policyEndpoints.update, { success: 'This is now the default policy' });
  const remove = useApiMutation(policyEndpoints.remove, {
    success: 'Policy deleted',
    onSuccess: () => router.replace('/firewall/policies'),
  });

  async function askToPromote(): Promise<void> {
    const demotion = "The present default policy's rules will then apply only to keys that name it.";
    const question = shadow_mode
      ? {
          description: `It is in shadow mode, so its rules stop nothing. ${demotion} For every other key, no default rule will be enforced.`,
          confirmLabel: 'Make default and stop enforcing',
          destructive: true,
        }
      : { description: demotion, confirmLabel: 'Make default' };
    if (await confirm({ title: `Make "${name}" the default?`, ...question }))
      promote.mutate({ params: { id }, body: { is_default: true } });
  }

  async function askToDelete(): Promise<void> {
    const description = `Its ${plural(rule_count, 'rule')} and its history go with it.`;
    if (await confirm({ title: `Delete "${name}"?`, description, confirmLabel: 'Delete policy', destructive: true }))
      remove.mutate({ params: { id } });
  }

  return (
    <DropdownMenu label="Policy actions">
      <PermissionMenuItem permission="policies:write" icon={Star} onSelect={() => void askToPromote()}>
        Make default
      </PermissionMenuItem>
      <PermissionMenuItem permission="policies:write" icon={Trash2} destructive onSelect={() => void askToDelete()}>
        Delete
      </PermissionMenuItem>
    </DropdownMenu>
  );
}
