'use client';

import { Pause, Radio, ScrollText, ShieldPlus } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ExportEventsMenu } from '@/components/evidence/export-menu';
import { FilterBar } from '@/components/shared/filter-bar';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { SearchForm } from '@/components/shared/search-form';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Skeleton } from '@/components/ui/skeleton';
import { formatDateTime } from '@/lib/client/format-time';
import { useApi, useApiList } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { useTimeRange } from '@/lib/client/time-range';
import { useFilters } from '@/lib/client/use-filters';
import { eventEndpoints } from '@/lib/contracts/events';
import { useEventFilterFields } from './event-filters';
import { EventSheet } from './event-sheet';
import { EventTable } from './event-table';
import { ruleFromFilters } from './rule-from-filters';
import { VerdictHistogram } from './verdict-histogram';

const LIVE_MS = 2000;
const quickVerdicts = [
  { value: '', label: 'All' },
  { value: 'deny', label: 'Denied' },
  { value: 'pending_approval', label: 'Held' },
  { value: 'audit,sanitize', label: 'Flagged' },
];

export function EventsScreen(): ReactNode {
  const fields = useEventFilterFields();
  const filters = useFilters([...fields.map(({ name }) => name), 'q' as const]);
  const { q = '' } = filters.values;
  const time = useTimeRange('all');
  const [live, setLive] = useQueryState('live', parseAsBoolean.withDefault(false));
  const [openId, setOpenId] = useQueryState('event');
  const query = { ...filters.values, ...time.bounds };
  const options = { keepPrevious: true, refreshMs: live && !openId && LIVE_MS };
  const events = useApiList(eventEndpoints.list, { query }, options);
  const { data: histogram, isPending: counting } = useApi(eventEndpoints.histogram, { query }, options);
  const draft = ruleFromFilters(filters.values);

  function clearAll(): void {
    filters.clear();
    time.setRange(null);
  }

  return (
    <>
      <PageHeader
        title="Events"
        description="Every decision, as it was recorded."
        actions={
          <>
            <TimeRangePicker state={time} />
            <ExportEventsMenu filters={query} />
            <Button
              icon={live ? Pause : Radio}
              aria-pressed={live}
              className={live ? 'border-success/40 bg-success-soft text-success' : undefined}
              onClick={() => void setLive(!live)}
            >
              Live
            </Button>
          </>
        }
      />
      <div className="flex flex-wrap items-center gap-2">
        <SearchForm
          label="Search arguments"
          placeholder="Command, file or address…"
          key={q}
          value={q}
          onSearch={(words) => filters.set('q', words)}
        />
        <SegmentedControl
          label="Verdict"
          options={quickVerdicts}
          value={filters.values.verdict ?? ''}
          onValueChange={(verdict) => filters.set('verdict', verdict || null)}
        />
        <FilterBar
          fields={fields}
          filters={filters}
          shownElsewhere={quickVerdicts.some(({ value }) => value === filters.values.verdict) ? 'verdict' : undefined}
        />
        {draft && (
          <PermissionButton
            permission="policies:write"
            icon={ShieldPlus}
            href={links.draftRule(draft)}
            className="sm:ml-auto"
          >
            Turn into a rule
          </PermissionButton>
        )}
      </div>
      {/\S@\S+\./.test(q) && (
        <p className="text-xs text-fg-muted">
          The log keeps only the domain of an email address, so this lists calls with any address there.
        </p>
      )}
      {counting && <Skeleton className="h-42 rounded-lg" />}
      {histogram && events.data?.items.some(({ verdict }) => verdict) && (
        <Card>
          <VerdictHistogram histogram={histogram} height={110} onSelect={time.setRange} />
          {histogram.counted_from && (
            <p className="mt-1 text-xs text-fg-muted">
              Too many decisions match to count them all, so the chart starts at{' '}
              {formatDateTime(histogram.counted_from)}. The list is complete.
            </p>
          )}
        </Card>
      )}
      <Card flush>
        <QueryState
          query={events}
          onClearFilters={(filters.active || !time.isDefault) && clearAll}
          empty={{
            icon: ScrollText,
            title: 'No events yet',
            description: 'Each call that an agent asks about appears here with its verdict.',
            action: <ButtonLink href="/firewall/connect">Connect an agent</ButtonLink>,
          }}
        >
          {({ items }) => (
            <>
              <EventTable events={items} selectedId={openId} onSelect={(id) => void setOpenId(id)} />
              <LoadMore query={events} />
            </>
          )}
        </QueryState>
      </Card>
      {openId && (
        <EventSheet
          id={openId}
          neighbours={events.data?.items.map(({ id }) => id)}
          onOpen={(id) => void setOpenId(id)}
        />
      )}
    </>
  );
}
