import { Plug, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import { mcpGrantEndpoints, type McpGrantView } from '@/lib/contracts/mcp-grants';
import { GrantBadge } from './badges';

export function GrantRow({ grant }: { grant: McpGrantView }): ReactNode {
  const { name, host, status, connected_at } = grant;
  const params = { id: grant.server_id };
  const confirm = useConfirm();
  const begin = useApiMutation(mcpGrantEndpoints.begin, {
    readOnly: true,
    onSuccess: ({ authorization_url }) => location.assign(authorization_url),
  });
  const disconnect = useApiMutation(mcpGrantEndpoints.disconnect, { success: `Disconnected from ${name}` });

  async function confirmDisconnect(): Promise<void> {
    const description = 'Your agents cannot use it until you connect again.';
    if (await confirm({ title: `Disconnect ${name}?`, description, confirmLabel: 'Disconnect', destructive: true }))
      disconnect.mutate({ params });
  }

  return (
    <div role="group" aria-label={name} className="flex flex-wrap items-center gap-3 py-2.5">
      <div className="min-w-0 flex-1 basis-40">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-fg-muted">
          {host}
          {status === 'connected' && (
            <>
              {' · connected '}
              <Time value={connected_at} />
            </>
          )}
        </p>
      </div>
      <GrantBadge status={status} />
      <PermissionButton
        permission="keys:own"
        icon={Plug}
        variant={status === 'connected' ? undefined : 'primary'}
        loading={begin.isPending}
        onClick={() => begin.mutate({ params })}
      >
        {status === 'not_connected' ? 'Connect' : 'Connect again'}
      </PermissionButton>
      {status !== 'not_connected' && (
        <Button variant="ghost" icon={Unplug} loading={disconnect.isPending} onClick={() => void confirmDisconnect()}>
          Disconnect
        </Button>
      )}
    </div>
  );
}
