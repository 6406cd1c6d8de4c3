'use client';

import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { Skeleton } from '@/components/ui/skeleton';
import { useAccount } from '@/lib/client/account';
import { useApi } from '@/lib/client/hooks';
import { createKept } from '@/lib/client/kept';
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

const firstKey = createKept<{ workspaceId: string; key: string }>();

export function OverviewScreen(): ReactNode {
  const time = useTimeRange('24h');
  // The guide stays while it holds a key that is shown nowhere else.
  const workspaceId = useAccount().workspace.id;
  const kept = firstKey.useValue();
  const agentKey = kept?.workspaceId === workspaceId ? kept.key : undefined;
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
            <FirstCallGuide
              overview={overview}
              agentKey={agentKey}
              onKey={(key) => firstKey.set(key ? { workspaceId, key } : undefined)}
            />
          )
        }
      </QueryState>
    </>
  );
}
