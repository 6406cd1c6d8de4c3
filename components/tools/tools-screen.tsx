'use client';

import { Plus, Upload } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { Tabs } from '@/components/ui/tabs';
import { useApiList } from '@/lib/client/hooks';
import { LIMITS } from '@/lib/contracts/limits';
import { toolEndpoints } from '@/lib/contracts/tools';
import { DiscoveredTab } from './discovered-tab';
import { ImportDialog } from './import-dialog';
import { RegistryTab } from './registry-tab';
import { definitionOf } from './tool-draft';
import { type Editing, ToolEditor } from './tool-editor';
import { ToolSheet } from './tool-sheet';

const REFRESH_MS = 10_000;
const tabParser = parseAsStringLiteral(['registered', 'discovered']).withDefault('registered');

export function ToolsScreen(): ReactNode {
  const [tab, setTab] = useQueryState('tab', tabParser);
  const [toolId, setToolId] = useQueryState('tool');
  const [editing, setEditing] = useState<Editing>();
  const [importing, setImporting] = useState(false);
  const discovered = useApiList(
    toolEndpoints.discovered,
    { query: { limit: LIMITS.pageSize } },
    { refreshMs: REFRESH_MS },
  );
  return (
    <>
      <PageHeader
        title="Tools"
        description="What agents may call, who owns it, and how much harm it can do."
        actions={
          <>
            <PermissionButton permission="tools:write" icon={Upload} onClick={() => setImporting(true)}>
              Import
            </PermissionButton>
            <PermissionButton
              permission="tools:write"
              variant="primary"
              icon={Plus}
              onClick={() => setEditing({ initial: { tool_id: '', enabled: true } })}
            >
              Register a tool
            </PermissionButton>
          </>
        }
      />
      <Tabs
        label="Tools"
        value={tab}
        onValueChange={(next) => void setTab(next)}
        tabs={[
          {
            value: 'registered',
            label: 'Registered',
            content: <RegistryTab selected={toolId} onOpen={(id) => void setToolId(id)} />,
          },
          {
            value: 'discovered',
            label: 'Discovered',
            count: discovered.data?.items.length || undefined,
            content: <DiscoveredTab discovered={discovered} onReview={(initial) => setEditing({ initial })} />,
          },
        ]}
      />
      {toolId && !editing && (
        <ToolSheet
          toolId={toolId}
          onEdit={(saved) => setEditing({ saved, initial: definitionOf(saved) })}
          onClose={() => void setToolId(null)}
        />
      )}
      {editing && <ToolEditor {...editing} onClose={() => setEditing(undefined)} />}
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </>
  );
}
