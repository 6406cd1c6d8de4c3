'use client';

import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Sheet } from '@/components/ui/sheet';
import { Tabs } from '@/components/ui/tabs';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { toolEndpoints, type ToolView } from '@/lib/contracts/tools';
import { needsOwner } from './tool-draft';
import { ToolHistory } from './tool-history';
import { ToolOverview } from './tool-overview';

interface ToolSheetProps {
  toolId: string;
  onEdit: (tool: ToolView) => void;
  onClose: () => void;
}

function Actions({ tool, onEdit, onClose }: Omit<ToolSheetProps, 'toolId'> & { tool: ToolView }): ReactNode {
  const confirm = useConfirm();
  const params = { id: tool.id };
  const toggle = useApiMutation(toolEndpoints.update, { success: tool.enabled ? 'Tool disabled' : 'Tool enabled' });
  const remove = useApiMutation(toolEndpoints.remove, { success: 'Tool removed', onSuccess: onClose });

  async function askToRemove(): Promise<void> {
    const description = 'Calls to it will count as calls to an unknown tool, and its versions are deleted.';
    if (
      await confirm({ title: `Remove ${tool.tool_id}?`, description, confirmLabel: 'Remove tool', destructive: true })
    )
      remove.mutate({ params });
  }

  return (
    <>
      {!tool.mcp_server_id && (
        <PermissionButton
          permission={needsOwner(tool.risk_tier) ? 'tools:relax' : 'tools:write'}
          variant="ghost"
          icon={Trash2}
          className="mr-auto"
          onClick={() => void askToRemove()}
        >
          Remove
        </PermissionButton>
      )}
      <PermissionButton
        permission={tool.mcp_server_id && !tool.enabled ? 'tools:relax' : 'tools:write'}
        loading={toggle.isPending}
        onClick={() => toggle.mutate({ params, body: { enabled: !tool.enabled } })}
      >
        {tool.enabled ? 'Disable' : 'Enable'}
      </PermissionButton>
      <PermissionButton permission="tools:write" variant="primary" icon={Pencil} onClick={() => onEdit(tool)}>
        Edit
      </PermissionButton>
    </>
  );
}

export function ToolSheet({ toolId, ...handlers }: ToolSheetProps): ReactNode {
  const query = useApi(toolEndpoints.get, { params: { id: toolId } });
  return (
    <Sheet
      open
      title={<span className="font-mono">{toolId}</span>}
      description={query.data?.display_name}
      onOpenChange={handlers.onClose}
      footer={query.data && <Actions tool={query.data} {...handlers} />}
    >
      <QueryState query={query}>
        {(tool) => (
          <Tabs
            label="Tool"
            className="-mt-2"
            tabs={[
              { value: 'overview', label: 'Overview', content: <ToolOverview tool={tool} /> },
              { value: 'versions', label: 'Versions', count: tool.version, content: <ToolHistory id={tool.id} /> },
            ]}
          />
        )}
      </QueryState>
    </Sheet>
  );
}
