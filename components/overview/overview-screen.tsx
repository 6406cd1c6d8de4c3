'use client';

import { type ReactNode, useState } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { Skeleton } from '@/components/ui/skeleton';
import { useApi } from '@/lib/client/hooks';
import { useTimeRange } from '@/lib/client/time-range';
import { overviewEndpoints } from '@/lib/contracts/overview';
import { FirstCallGuide } from './first-call-guide';
import { Traffic } from './traffic';

const skeleton = (
  <div role="status" aria-label="Loading" className="flex flex-col gap-4">
    <Skeleton className="h-22 rounded-lg" />
    <Skeleton className="h-76 rounded-lg" />
  </div>
);

export function OverviewScreen(): ReactNode {
  const time = useTimeRange('24h');
  // The guide stays while it holds a key that is shown nowhere else.
  const [agentKey, setAgentKey] = useState<string>();
  const query = useApi(
    overviewEndpoints.get,
    { query: time.bounds },
    { keepPrevious: true, refreshMs: agentKey ? 2000 : 10_000 },
  );
  const showsTraffic = query.data?.has_traffic && !agentKey;
  return (
    <>
      <PageHeader
        title="Overview"
        description="What your agents asked to do, and what the firewall answered."
        actions={showsTraffic && <TimeRangePicker state={time} />}
      />
      <QueryState query={query} skeleton={skeleton}>
        {(overview) =>
          showsTraffic ? (
            <Traffic overview={overview} time={time} />
          ) : (
            <FirstCallGuide overview={overview} agentKey={agentKey} onKey={setAgentKey} />
          )
        }
      </QueryState>
    </>
  );
}
