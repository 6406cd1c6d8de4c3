'use client';

import type { ReactNode } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { Money } from '@/components/shared/money';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Sheet } from '@/components/ui/sheet';
import { type Column, Table } from '@/components/ui/table';
import { useApiList } from '@/lib/client/hooks';
import type { ResponseOf } from '@/lib/contracts/endpoint';
import { type Import, importEndpoints } from '@/lib/contracts/imports';

type Call = ResponseOf<typeof importEndpoints.calls>['items'][number];

const columns: Column<Call>[] = [
  { header: 'Line', align: 'right', cell: ({ line }) => line },
  { header: 'Time', cell: ({ at }) => <Time value={at} format="datetime" /> },
  { header: 'Tool', className: 'font-mono text-xs', cell: ({ tool_name }) => tool_name },
  { header: 'Key', from: 'sm', cell: ({ key_name }) => key_name },
  { header: 'Run', from: 'md', cell: ({ run_id }) => run_id },
  { header: 'Cost', from: 'md', align: 'right', cell: ({ cost_usd }) => <Money usd={cost_usd} /> },
];

export function ImportedCalls({ of, onClose }: { of: Import; onClose: () => void }): ReactNode {
  const calls = useApiList(importEndpoints.calls, { params: { id: of.id } });
  return (
    <Sheet
      open
      size="lg"
      onOpenChange={onClose}
      title={of.name ?? 'Imported calls'}
      description="The calls as they were understood, oldest first."
    >
      <QueryState query={calls}>
        {({ items }) => (
          <div>
            <Table label="Imported calls" columns={columns} rows={items} rowKey={({ line }) => String(line)} />
            <LoadMore query={calls} />
          </div>
        )}
      </QueryState>
    </Sheet>
  );
}
