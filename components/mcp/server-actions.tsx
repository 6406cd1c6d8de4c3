import { Pencil, Power, RefreshCw, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { toast } from '@/components/ui/toast';
import { useApiMutation } from '@/lib/client/hooks';
import { mcpServerEndpoints, type McpServerView } from '@/lib/contracts/mcp-servers';
import { ServerDialog } from './server-dialog';

export function ServerActions({ server }: { server: McpServerView }): ReactNode {
  const router = useRouter();
  const confirm = useConfirm();
  const [isEditing, setEditing] = useState(false);
  const params = { id: server.id };
  const update = useApiMutation(mcpServerEndpoints.update);
  const remove = useApiMutation(mcpServerEndpoints.remove, {
    success: 'Server removed',
    onSuccess: () => router.push('/firewall/mcp-servers'),
  });
  const sync = useApiMutation(mcpServerEndpoints.sync, {
    onSuccess: ({ added, changed }) => toast.success(`Synced: ${added.length} new, ${changed.length} changed`),
  });

  async function confirmRemoval(): Promise<void> {
    const description =
      'Its credentials and pins are deleted, and its tools leave the registry. The log keeps their calls.';
    if (await confirm({ title: `Remove ${server.name}?`, description, confirmLabel: 'Remove', destructive: true }))
      remove.mutate({ params });
  }

  return (
    <>
      {server.transport === 'http' && (
        <PermissionButton
          permission="mcp:write"
          icon={RefreshCw}
          loading={sync.isPending}
          onClick={() => sync.mutate({ params })}
        >
          Sync
        </PermissionButton>
      )}
      <PermissionButton permission="mcp:write" icon={Pencil} onClick={() => setEditing(true)}>
        Edit
      </PermissionButton>
      <DropdownMenu label="More actions">
        <PermissionMenuItem
          permission="mcp:write"
          icon={Power}
          onSelect={() => update.mutate({ params, body: { enabled: !server.enabled } })}
        >
          {server.enabled ? 'Turn off' : 'Turn on'}
        </PermissionMenuItem>
        <PermissionMenuItem permission="mcp:write" icon={Trash2} destructive onSelect={() => void confirmRemoval()}>
          Remove
        </PermissionMenuItem>
      </DropdownMenu>
      {isEditing && <ServerDialog server={server} onClose={() => setEditing(false)} />}
    </>
  );
}
