'use client';

import { Download, FileCheck, History, ShieldAlert } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { DetailList, DetailSection } from '@/components/shared/detail-list';
import { DiffView } from '@/components/shared/diff-view';
import { JsonView } from '@/components/shared/json-view';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Sheet } from '@/components/ui/sheet';
import { type Column, Table } from '@/components/ui/table';
import { useDownload } from '@/lib/client/download';
import { humanize } from '@/lib/client/format';
import { useApi, useApiList } from '@/lib/client/hooks';
import { useTimeRange } from '@/lib/client/time-range';
import { type AuditRecord, auditEndpoints } from '@/lib/contracts/audit';
import { AuditFilters, resourceLabel } from './audit-filters';

const address = {
  resource: parseAsString,
  resource_id: parseAsString,
  actor: parseAsString,
  weakens: parseAsStringLiteral(['true']),
  q: parseAsString,
  change: parseAsString,
};

const weakensBadge = (
  <Badge tone="warning" icon={ShieldAlert}>
    Weakens
  </Badge>
);

const columns: Column<AuditRecord>[] = [
  {
    header: 'Change',
    cell: ({ action, name, weakens }) => (
      <span className="flex flex-wrap items-center gap-x-2 wrap-anywhere">
        <span>
          <span className="text-fg-muted">{humanize(action)}</span> <span className="font-medium">{name}</span>
        </span>
        {weakens && weakensBadge}
      </span>
    ),
  },
  { header: 'Kind', from: 'sm', className: 'whitespace-nowrap', cell: ({ resource }) => resourceLabel(resource) },
  { header: 'By', from: 'md', cell: ({ actor }) => actor.email },
  { header: 'When', align: 'right', cell: ({ at }) => <Time value={at} /> },
];

function ChangeSheet({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApi(auditEndpoints.get, { params: { id } });
  const title = query.data ? `${humanize(query.data.action)} ${query.data.name}` : 'Change';
  return (
    <Sheet open title={title} onOpenChange={onClose}>
      <QueryState query={query}>
        {({ resource, resource_id, actor, at, weakens, before, after }) => (
          <>
            <DetailList
              details={[
                {
                  label: resourceLabel(resource),
                  value: resource_id && <span className="font-mono text-xs">{resource_id}</span>,
                },
                { label: 'By', value: actor.email },
                {
                  label: 'With token',
                  value: actor.token_id && <span className="font-mono text-xs">{actor.token_id}</span>,
                },
                { label: 'When', value: <Time value={at} format="datetime" /> },
                { label: 'Protection', value: weakens && weakensBadge },
              ]}
            />
            {resource_id ? (
              <>
                <DetailSection title="What changed">
                  <DiffView label="What changed" before={before} after={after} />
                </DetailSection>
                <ButtonLink href={`/audit?${new URLSearchParams({ resource_id })}`} icon={History} className="w-fit">
                  Its whole history
                </ButtonLink>
              </>
            ) : (
              <DetailSection title="What was asked for">
                <JsonView label="What was asked for" value={after ?? {}} />
              </DetailSection>
            )}
          </>
        )}
      </QueryState>
    </Sheet>
  );
}

export function AuditScreen(): ReactNode {
  const [{ change, ...filters }, setAddress] = useQueryStates(address);
  const time = useTimeRange('all');
  const download = useDownload(auditEndpoints.export);
  const query = {
    ...Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== null)),
    ...time.bounds,
  };
  function clear(): void {
    void setAddress(null);
    time.setRange(null);
  }
  const records = useApiList(auditEndpoints.list, { query }, { keepPrevious: true });
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Every change to this workspace’s configuration and every export, in the same hash chain as its decisions."
        actions={
          <>
            <TimeRangePicker state={time} />
            <Button icon={Download} loading={download.isPending} onClick={() => download.mutate({ query })}>
              Export CSV
            </Button>
            <ButtonLink href="/firewall/evidence" icon={FileCheck}>
              Verify
            </ButtonLink>
          </>
        }
      />
      <AuditFilters filters={filters} onChange={(changed) => void setAddress(changed)} />
      <Card flush>
        <QueryState
          query={records}
          empty={{ icon: History, title: 'No changes are on record' }}
          onClearFilters={Object.keys(query).length > 0 && clear}
        >
          {({ items }) => (
            <>
              <Table
                label="Configuration changes"
                columns={columns}
                rows={items}
                rowKey={({ id }) => id}
                selectedKey={change}
                onRowClick={({ id }) => void setAddress({ change: id })}
              />
              <LoadMore query={records} />
            </>
          )}
        </QueryState>
      </Card>
      {change && <ChangeSheet id={change} onClose={() => void setAddress({ change: null })} />}
    </>
  );
}
