'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Money } from '@/components/shared/money';
import { Time } from '@/components/shared/time';
import { type Column, Table } from '@/components/ui/table';
import { formatCount } from '@/lib/client/format';
import { formatDuration } from '@/lib/client/format-time';
import { links } from '@/lib/client/links';
import type { Run } from '@/lib/contracts/runs';
import { RunOutcome } from './run-outcome';

export function runDuration({ started_at, last_at }: Run): string {
  return formatDuration(Date.parse(last_at) - Date.parse(started_at));
}

const columns: Column<Run>[] = [
  {
    header: 'Run',
    className: 'max-w-32 truncate sm:max-w-72',
    cell: ({ run_id }) => (
      <Link href={links.run(run_id)} prefetch={false} tabIndex={-1} className="font-mono text-xs font-medium">
        {run_id}
      </Link>
    ),
  },
  { header: 'Outcome', cell: (run) => <RunOutcome run={run} /> },
  { header: 'Key', from: 'md', className: 'max-w-44 truncate', cell: ({ key_name, key_id }) => key_name ?? key_id },
  { header: 'User', from: 'xl', className: 'max-w-40 truncate text-fg-muted', cell: ({ user_id }) => user_id },
  { header: 'Tool calls', from: 'sm', align: 'right', cell: ({ calls }) => formatCount(calls) },
  { header: 'Model calls', from: 'xl', align: 'right', cell: ({ model_calls }) => formatCount(model_calls) },
  { header: 'Cost', from: 'md', align: 'right', cell: ({ cost_usd }) => <Money usd={cost_usd} /> },
  { header: 'Duration', from: 'lg', align: 'right', className: 'whitespace-nowrap text-fg-muted', cell: runDuration },
  {
    header: 'Last active',
    align: 'right',
    className: 'text-fg-muted',
    cell: ({ last_at }) => <Time value={last_at} />,
  },
];

export function RunTable({ runs }: { runs: readonly Run[] }): ReactNode {
  const router = useRouter();
  return (
    <Table
      label="Runs"
      columns={columns}
      rows={runs}
      rowKey={({ id }) => id}
      onRowClick={({ run_id }) => router.push(links.run(run_id))}
    />
  );
}
