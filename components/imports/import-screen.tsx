'use client';

import { FileClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { formatCount } from '@/lib/client/format';
import { useApiList } from '@/lib/client/hooks';
import { type Import, importEndpoints } from '@/lib/contracts/imports';
import { ImportProgress } from './import-progress';
import { ImportedCalls } from './imported-calls';
import { UndoButton } from './undo-button';
import { UploadCard } from './upload-card';

const EXAMPLE = `at,tool_name,key_name,run_id,cost_usd
2026-05-04T09:00:00Z,crm.read,Support bot,run-1,0.002
2026-05-04T09:00:03Z,email.send,Support bot,run-1,0.01`;

const columns: Column<Import>[] = [
  {
    header: 'File',
    cell: ({ name }) => <span className="font-medium wrap-anywhere">{name ?? 'Sent to the API'}</span>,
  },
  {
    header: 'State',
    from: 'sm',
    cell: (row) =>
      row.state === 'done' ? (
        <Badge tone="success">Done</Badge>
      ) : row.state === 'undoing' ? (
        <Badge>Being undone</Badge>
      ) : (
        <ImportProgress of={row} />
      ),
  },
  { header: 'Calls', align: 'right', cell: ({ imported }) => formatCount(imported) },
  { header: 'First call', from: 'lg', cell: ({ first_at }) => <Time value={first_at} format="datetime" /> },
  { header: 'Last call', from: 'lg', cell: ({ last_at }) => <Time value={last_at} format="datetime" /> },
  { header: 'By', from: 'xl', cell: ({ created_by }) => created_by },
  { header: 'Imported', from: 'sm', cell: ({ created_at }) => <Time value={created_at} /> },
];

export function ImportScreen(): ReactNode {
  const [uploading, setUploading] = useState(false);
  const [open, setOpen] = useState<Import>();
  // A report of success must not outlast its import.
  const [undone, setUndone] = useState(0);
  const undo: Column<Import> = {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: (row) =>
      row.state === 'done' && row.undoable && <UndoButton of={row} onUndone={() => setUndone(undone + 1)} />,
  };
  const imports = useApiList(importEndpoints.list, {}, { refreshMs: uploading ? 500 : 5000 });
  return (
    <>
      <PageHeader
        back={{ href: '/firewall/anomalies', label: 'Anomalies' }}
        title="Import past calls"
        description="Two weeks of history make the baseline useful on day one. Imported calls are scored as if they had been live, and never count against a budget or a sequence."
      />
      <UploadCard
        key={undone}
        onBusyChange={setUploading}
        running={imports.data?.items.find(({ state }) => state !== 'done')}
      />
      <Card title="What the file holds" description="CSV with a header, or JSON Lines with the same names.">
        <div className="grid gap-3 lg:grid-cols-2">
          <CodeBlock label="An example file" code={EXAMPLE} />
          <p>
            Only a time and a tool are required, under any names. <code>key_name</code> gives the history to the key of
            that name, now or once it is created. <code>run_id</code> teaches paths, <code>arguments</code> reveal
            loops, and <code>destination</code> teaches hosts. Arguments are not stored. If any line is refused, nothing
            is imported.
          </p>
        </div>
      </Card>
      <Card flush title="Imports">
        <QueryState query={imports} empty={{ icon: FileClock, title: 'Nothing imported yet' }}>
          {({ items }) => (
            <>
              <Table
                label="Imports"
                columns={[...columns, undo]}
                rows={items}
                rowKey={({ id }) => id}
                onRowClick={setOpen}
              />
              <LoadMore query={imports} />
            </>
          )}
        </QueryState>
      </Card>
      {open && <ImportedCalls of={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
