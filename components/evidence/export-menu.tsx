'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { DropdownMenu, MenuItem } from '@/components/ui/dropdown-menu';
import { useDownload } from '@/lib/client/download';
import type { QueryInputOf } from '@/lib/contracts/endpoint';
import { evidenceEndpoints } from '@/lib/contracts/evidence';

export function ExportEventsMenu({
  filters,
  label = 'Export',
}: {
  filters: QueryInputOf<typeof evidenceEndpoints.exportEvents>;
  label?: string;
}): ReactNode {
  const download = useDownload(evidenceEndpoints.exportEvents);
  return (
    <DropdownMenu
      trigger={
        <Button icon={Download} loading={download.isPending}>
          {label}
        </Button>
      }
    >
      <MenuItem onSelect={() => download.mutate({ query: { ...filters, format: 'csv' } })}>CSV</MenuItem>
      <MenuItem onSelect={() => download.mutate({ query: { ...filters, format: 'jsonl' } })}>JSON Lines</MenuItem>
    </DropdownMenu>
  );
}

export function ExportRunButton({ runId }: { runId: string }): ReactNode {
  const download = useDownload(evidenceEndpoints.exportRun);
  return (
    <Button icon={Download} loading={download.isPending} onClick={() => download.mutate({ params: { run_id: runId } })}>
      Export evidence
    </Button>
  );
}
