import { KeyRound, Pencil, Power, Send, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { useApiMutation } from '@/lib/client/hooks';
import { type ChannelView, notificationEndpoints } from '@/lib/contracts/notifications';
import { toastOutcome } from './delivery-log';

interface ChannelActionsProps {
  channel: ChannelView;
  onEdit: () => void;
  onSecret: (secret?: string) => void;
}

const permission = 'notifications:write';

export function ChannelActions({
  channel: { id, name, type, enabled },
  onEdit,
  onSecret,
}: ChannelActionsProps): ReactNode {
  const confirm = useConfirm();
  const params = { id };
  const test = useApiMutation(notificationEndpoints.test, { onSuccess: toastOutcome });
  const update = useApiMutation(notificationEndpoints.update);
  const rotate = useApiMutation(notificationEndpoints.rotateSecret, { onSuccess: ({ secret }) => onSecret(secret) });
  const remove = useApiMutation(notificationEndpoints.remove, { success: 'Channel removed' });

  async function confirmRotation(): Promise<void> {
    const description = 'Messages carry both signatures for a day, so the receiver can change over.';
    if (await confirm({ title: `Replace the secret of ${name}?`, description, confirmLabel: 'Replace' }))
      rotate.mutate({ params });
  }

  async function confirmRemoval(): Promise<void> {
    const description = 'Its delivery log is deleted too, and what is waiting is not sent.';
    if (await confirm({ title: `Remove ${name}?`, description, confirmLabel: 'Remove', destructive: true }))
      remove.mutate({ params });
  }

  return (
    <span className="flex items-center justify-end gap-1">
      <PermissionButton
        permission={permission}
        size="sm"
        icon={Send}
        loading={test.isPending}
        onClick={() => test.mutate({ params })}
      >
        Test
      </PermissionButton>
      <DropdownMenu label={`Actions for ${name}`}>
        <PermissionMenuItem permission={permission} icon={Pencil} onSelect={onEdit}>
          Edit
        </PermissionMenuItem>
        <PermissionMenuItem
          permission={permission}
          icon={Power}
          onSelect={() => update.mutate({ params, body: { enabled: !enabled } })}
        >
          {enabled ? 'Turn off' : 'Turn on'}
        </PermissionMenuItem>
        {type === 'webhook' && (
          <PermissionMenuItem permission={permission} icon={KeyRound} onSelect={() => void confirmRotation()}>
            Replace secret
          </PermissionMenuItem>
        )}
        <PermissionMenuItem permission={permission} icon={Trash2} destructive onSelect={() => void confirmRemoval()}>
          Remove
        </PermissionMenuItem>
      </DropdownMenu>
    </span>
  );
}
