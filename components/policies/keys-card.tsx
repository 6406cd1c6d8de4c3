'use client';

import { KeyRound, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { FrozenBadge } from '@/components/emergency/frozen-call';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { type Column, Table } from '@/components/ui/table';
import { useApiMutation } from '@/lib/client/hooks';
import { useWholeList } from '@/lib/client/use-whole-list';
import { keyEndpoints, type ListedKey } from '@/lib/contracts/keys';
import type { PolicyView } from '@/lib/contracts/policies';

export function KeysCard({ policy }: { policy: PolicyView }): ReactNode {
  const keys = useWholeList(keyEndpoints.list, { query: { status: 'active' } });
  const move = useApiMutation(keyEndpoints.update, { success: "The key's policy is changed" });
  const follows = ({ policy_id }: ListedKey): boolean =>
    policy_id === null ? policy.is_default : policy_id === policy.id;
  const others = keys.data?.items.filter((key) => !follows(key)) ?? [];
  const columns: Column<ListedKey>[] = [
    {
      header: 'Key',
      className: 'w-full',
      cell: ({ name, mode, frozen }) => (
        <>
          <span className="font-medium wrap-anywhere">{name}</span>{' '}
          {mode === 'observe' && <Badge tone="warning">Only observing</Badge>} {frozen && <FrozenBadge />}
        </>
      ),
    },
    { header: 'Secret', from: 'sm', className: 'font-mono text-xs whitespace-nowrap', cell: ({ hint }) => hint },
    {
      header: 'Actions',
      hideHeader: true,
      cell: ({ id }) =>
        !policy.is_default && (
          <PermissionButton
            permission="keys:write"
            size="sm"
            onClick={() => move.mutate({ params: { id }, body: { policy_id: null } })}
          >
            Move to the default
          </PermissionButton>
        ),
    },
  ];
  const addKey = others.length > 0 && (
    <DropdownMenu
      trigger={
        <Button size="sm" icon={Plus}>
          Move a key here
        </Button>
      }
    >
      {others.map(({ id, name }) => (
        <PermissionMenuItem
          key={id}
          permission="keys:write"
          onSelect={() => move.mutate({ params: { id }, body: { policy_id: policy.is_default ? null : policy.id } })}
        >
          {name}
        </PermissionMenuItem>
      ))}
    </DropdownMenu>
  );
  return (
    <Card flush title="Keys under this policy" actions={addKey}>
      <QueryState
        query={{ ...keys, data: keys.data?.items.filter(follows) }}
        empty={{ icon: KeyRound, title: 'No key has this as its policy' }}
      >
        {(rows) => <Table label="Keys" columns={columns} rows={rows} rowKey={({ id }) => id} />}
      </QueryState>
    </Card>
  );
}
