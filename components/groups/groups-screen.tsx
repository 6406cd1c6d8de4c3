'use client';

import { Pencil, Plus, Trash2, UsersRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { EmptyState } from '@/components/shared/empty-state';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { type Column, Table } from '@/components/ui/table';
import { useCan } from '@/lib/client/account';
import { useApi, useApiList, useApiMutation } from '@/lib/client/hooks';
import { type Group, groupEndpoints } from '@/lib/contracts/groups';
import { memberTemplateEndpoints } from '@/lib/contracts/login';
import { roleName } from '@/lib/contracts/roles';
import { SCIM_PATH } from '@/lib/contracts/scim';
import { GroupDialog } from './group-dialog';

function GroupMenu({ group }: { group: Group }): ReactNode {
  const confirm = useConfirm();
  const [editing, setEditing] = useState(false);
  const remove = useApiMutation(groupEndpoints.remove, { success: `${group.name} was deleted` });

  async function askToDelete(): Promise<void> {
    const description = 'Its members lose the role, tools and keys that it gave them.';
    if (await confirm({ title: `Delete ${group.name}?`, description, confirmLabel: 'Delete', destructive: true }))
      remove.mutate({ params: { id: group.id } });
  }

  return (
    <>
      <DropdownMenu label={`Actions for ${group.name}`}>
        <PermissionMenuItem permission="members:write" icon={Pencil} onSelect={() => setEditing(true)}>
          Edit
        </PermissionMenuItem>
        <PermissionMenuItem permission="members:write" icon={Trash2} destructive onSelect={() => void askToDelete()}>
          Delete
        </PermissionMenuItem>
      </DropdownMenu>
      {editing && <GroupDialog group={group} onClose={() => setEditing(false)} />}
    </>
  );
}

function Gifts({ group: { id, role, can_approve } }: { group: Group }): ReactNode {
  const query = { all: String(useCan()('keys:read')) };
  const templates = useApi(memberTemplateEndpoints.list, { query }).data?.items ?? [];
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      {role ? roleName(role) : <span className="text-fg-muted">No role</span>}
      {can_approve && <Badge tone="violet">Approver</Badge>}
      {templates.map(
        (template) => template.group_ids.includes(id) && <Badge key={template.id}>Keys: {template.name}</Badge>,
      )}
    </span>
  );
}

const columns: Column<Group>[] = [
  { header: 'Group', cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
  { header: 'Gives', cell: (group) => <Gifts group={group} /> },
  { header: 'Members from', from: 'sm', cell: ({ provisioned }) => (provisioned ? 'SCIM' : 'Sign-on claim') },
  { header: 'Members', from: 'sm', align: 'right', cell: ({ member_count }) => member_count },
  { header: 'Actions', hideHeader: true, align: 'right', cell: (group) => <GroupMenu group={group} /> },
];

export function GroupsScreen(): ReactNode {
  const groups = useApiList(groupEndpoints.list);
  const [adding, setAdding] = useState(false);
  return (
    <>
      <PageHeader
        title="Groups"
        description="Your identity provider says who is in a group. Here you say what it gives them."
        actions={
          <PermissionButton permission="members:write" variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add a group
          </PermissionButton>
        }
      />
      <Card flush>
        <QueryState query={groups}>
          {({ items }) =>
            items.length === 0 ? (
              <EmptyState
                icon={UsersRound}
                title="No groups yet"
                description="Push them with SCIM, or add one that the sign-on claim names."
              />
            ) : (
              <>
                <Table label="Groups" rows={items} rowKey={({ id }) => id} columns={columns} />
                <LoadMore query={groups} />
              </>
            )
          }
        </QueryState>
      </Card>
      <Card
        title="Provision with SCIM"
        description="Give your identity provider this address, and an Admin's access token from Account."
      >
        <CodeBlock label="SCIM address" code={location.origin + SCIM_PATH} />
      </Card>
      {adding && <GroupDialog onClose={() => setAdding(false)} />}
    </>
  );
}
