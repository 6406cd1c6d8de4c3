'use client';

import { ChevronsUpDown, FlaskConical, Plus } from 'lucide-react';
import Image from 'next/image';
import { type ReactNode, useState } from 'react';
import { useLoadDemo } from '@/components/overview/use-load-demo';
import { PermissionMenuItem } from '@/components/shared/permission-button';
import { DropdownMenu, MenuItem, MenuLabel, MenuSeparator } from '@/components/ui/dropdown-menu';
import { useAccount } from '@/lib/client/account';
import { openWorkspace } from '@/lib/client/current-workspace';
import { roleName } from '@/lib/contracts/roles';
import { NewWorkspaceDialog } from './new-workspace-dialog';

export function WorkspaceSwitcher(): ReactNode {
  const { workspace, workspaces } = useAccount();
  const demo = useLoadDemo();
  const [creating, setCreating] = useState(false);
  return (
    <>
      <DropdownMenu
        align="start"
        trigger={
          <button
            type="button"
            aria-label={`Workspace: ${workspace.name}`}
            className="flex h-9 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-line/60"
          >
            <Image src="/icon.svg" alt="" width={22} height={22} />
            <span className="flex-1 truncate font-semibold">{workspace.name}</span>
            <ChevronsUpDown aria-hidden className="size-3.5 text-fg-muted" />
          </button>
        }
      >
        <MenuLabel>Workspaces</MenuLabel>
        {workspaces.map(({ id, name, role }) => (
          <MenuItem key={id} checked={id === workspace.id} hint={roleName(role)} onSelect={() => openWorkspace(id)}>
            {name}
          </MenuItem>
        ))}
        <MenuSeparator />
        <PermissionMenuItem permission="workspace:create" icon={Plus} onSelect={() => setCreating(true)}>
          New workspace
        </PermissionMenuItem>
        <PermissionMenuItem permission="workspace:create" icon={FlaskConical} disabled={demo.busy} onSelect={demo.load}>
          Load a demo
        </PermissionMenuItem>
      </DropdownMenu>
      {creating && <NewWorkspaceDialog onClose={() => setCreating(false)} />}
    </>
  );
}
