'use client';

import { Upload } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryState, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Select } from '@/components/ui/select';
import { humanize } from '@/lib/client/format';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { rangePresets } from '@/lib/client/time-range';
import { anomalyEndpoints, FEED_STATUSES } from '@/lib/contracts/anomalies';
import { ANOMALY_KINDS } from '@/lib/engine/anomalies/severity';
import { FindingList } from './finding-list';
import { FindingSheet } from './finding-sheet';
import { SnoozeMenu, SnoozeNotice } from './snooze-menu';
import { UsualWeekCard } from './usual-week-card';

const REFRESH_MS = 3000;
const STATUSES = [...FEED_STATUSES, 'all'] as const;
const KINDS = ['all', ...ANOMALY_KINDS] as const;
const WINDOWS = ['1h', '24h', '7d', '30d', '90d'] as const;

const parsers = {
  status: parseAsStringLiteral(STATUSES).withDefault('open'),
  kind: parseAsStringLiteral(KINDS).withDefault('all'),
  window: parseAsStringLiteral(WINDOWS).withDefault('7d'),
};
const statusOptions = STATUSES.map((value) => ({ value, label: humanize(value) }));
const kindOptions = KINDS.map((value) => ({ value, label: value === 'all' ? 'All kinds' : humanize(value) }));
const windowOptions = WINDOWS.map((value) => ({ value, label: rangePresets[value].label }));

export function AnomaliesScreen(): ReactNode {
  const [{ status, kind, window }, setFilters] = useQueryStates(parsers);
  const [openId, setOpenId] = useQueryState('finding', parseAsString.withOptions({ history: 'push' }));
  const query = {
    window,
    status: status === 'all' ? undefined : status,
    kind: kind === 'all' ? undefined : kind,
    limit: 25,
  };
  const feed = useApiList(anomalyEndpoints.list, { query }, { refreshMs: REFRESH_MS, keepPrevious: true });
  const snooze = useApiMutation(anomalyEndpoints.snoozeFeed);
  const onSnooze = (until: string | null): void => snooze.mutate({ body: { until } });
  const statusChoice = {
    value: status,
    options: statusOptions,
    onValueChange: (value: typeof status) => void setFilters({ status: value }),
  };
  const filtered = kind !== 'all' || (status !== 'open' && status !== 'all');

  return (
    <>
      <PageHeader
        title="Anomalies"
        description="What departs from this workspace's normal. Findings need no rule and never block a call."
        actions={
          <>
            <SnoozeMenu label="Snooze feed" onSnooze={onSnooze} />
            <PermissionButton permission="anomalies:write" icon={Upload} href="/firewall/anomalies/import">
              Import past calls
            </PermissionButton>
          </>
        }
      />
      <SnoozeNotice what="the feed" snooze={feed.data} onSnooze={onSnooze} />
      <div className="flex flex-wrap items-center gap-2">
        <SegmentedControl label="Status" className="mr-auto max-sm:hidden" {...statusChoice} />
        <Select aria-label="Status" className="sm:hidden" {...statusChoice} />
        <Select
          aria-label="Kind"
          value={kind}
          options={kindOptions}
          onValueChange={(value) => void setFilters({ kind: value })}
        />
        <Select
          aria-label="Time range"
          value={window}
          options={windowOptions}
          onValueChange={(value) => void setFilters({ window: value })}
        />
      </div>
      <Card flush>
        <FindingList
          feed={feed}
          onOpen={(id) => void setOpenId(id)}
          onClearFilters={filtered && (() => void setFilters({ status: null, kind: null }))}
        />
      </Card>
      <UsualWeekCard />
      {openId && <FindingSheet key={openId} id={openId} onClose={() => void setOpenId(null)} />}
    </>
  );
}
