import type { ReactNode } from 'react';
import { Money } from '@/components/shared/money';
import { type Column, Table } from '@/components/ui/table';
import { formatFullTime } from '@/lib/client/format-time';
import type { ImportedCall } from '@/lib/contracts/imports';

const columns: Column<ImportedCall>[] = [
  { header: 'Line', from: 'sm', align: 'right', cell: ({ line }) => line },
  // With its year and zone, since those are what a file is misread in.
  { header: 'Time', cell: ({ at }) => formatFullTime(at) },
  { header: 'Tool', className: 'font-mono text-xs', cell: ({ tool_name }) => tool_name },
  { header: 'Key', className: 'wrap-anywhere', cell: ({ key_name }) => key_name },
  { header: 'Run', from: 'md', className: 'wrap-anywhere', cell: ({ run_id }) => run_id },
  { header: 'Hosts', from: 'lg', className: 'wrap-anywhere', cell: ({ destinations }) => destinations.join(', ') },
  { header: 'Cost', from: 'md', align: 'right', cell: ({ cost_usd }) => <Money usd={cost_usd} /> },
];

export function CallsTable({ label, calls }: { label: string; calls: ImportedCall[] }): ReactNode {
  return <Table label={label} columns={columns} rows={calls} rowKey={({ line }) => String(line)} />;
}
