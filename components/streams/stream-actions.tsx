import { Pause, Pencil, Play, Send, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { toast } from '@/components/ui/toast';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { streamEndpoints, type StreamView } from '@/lib/contracts/streams';

const permission = 'streams:write';

export function StreamActions({ stream, onEdit }: { stream: StreamView; onEdit: () => void }): ReactNode {
  const { id, name, enabled, lag } = stream;
  const confirm = useConfirm();
  const test = useApiMutation(streamEndpoints.test, {
    onSuccess: ({ ok, message }) => void (ok ? toast.success(message) : toast.error(`Not delivered. ${message}`)),
  });
  const update = useApiMutation(streamEndpoints.update);
  const remove = useApiMutation(streamEndpoints.remove, { success: 'Stream deleted' });
  const toggle = (): void => update.mutate({ params: { id }, body: { enabled: !enabled } });

  async function askToDelete(): Promise<void> {
    const unsent = lag > 0 ? `It is ${plural(lag, 'entry', 'entries')} behind. ` : '';
    const description = `${unsent}Nothing more is sent, and its place in the log is lost.`;
    if (await confirm({ title: `Delete ${name}?`, description, confirmLabel: 'Delete', destructive: true }))
      remove.mutate({ params: { id } });
  }

  return (
    <div className="flex shrink-0 items-center gap-1">
      <PermissionButton
        permission={permission}
        size="sm"
        icon={Send}
        loading={test.isPending}
        onClick={() => test.mutate({ params: { id } })}
      >
        Test
      </PermissionButton>
      <DropdownMenu label={`Actions for ${name}`}>
        <PermissionMenuItem permission={permission} icon={Pencil} onSelect={onEdit}>
          Edit
        </PermissionMenuItem>
        <PermissionMenuItem permission={permission} icon={enabled ? Pause : Play} onSelect={toggle}>
          {enabled ? 'Pause' : 'Resume'}
        </PermissionMenuItem>
        <PermissionMenuItem permission={permission} icon={Trash2} destructive onSelect={() => void askToDelete()}>
          Delete
        </PermissionMenuItem>
      </DropdownMenu>
    </div>
  );
}
