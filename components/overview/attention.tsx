'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { SeverityBadge } from '@/components/anomalies/looks';
import { RunOutcome } from '@/components/runs/run-outcome';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { useCan } from '@/lib/client/account';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { rangeParams, type TimeRangeState } from '@/lib/client/time-range';
import { anomalyEndpoints } from '@/lib/contracts/anomalies';
import { withQuery } from '@/lib/contracts/endpoint-input';
import { runEndpoints } from '@/lib/contracts/runs';

const SHOWN = 5;
const refresh = { refreshMs: 10_000 };
const rowClass = 'flex min-h-9 items-center gap-2 rounded-md px-2 py-1 hover:bg-muted';

function ViewAll({ href, of }: { href: string; of: string }): ReactNode {
  return (
    <ButtonLink variant="ghost" size="sm" href={href} aria-label={`View all ${of}`}>
      View all
    </ButtonLink>
  );
}

function StoppedRuns({ time }: { time: TimeRangeState }): ReactNode {
  const runs = useApi(runEndpoints.list, { query: { has: 'denied', ...time.bounds, limit: SHOWN } }, refresh);
  return (
    <Card
      flush
      title="Latest runs with a denial"
      actions={
        <ViewAll
          href={withQuery('/firewall/runs', { has: 'denied', ...rangeParams(time.range) })}
          of="runs with a denial"
        />
      }
    >
      <QueryState query={runs} empty={{ title: 'No run in this period was denied a call' }}>
        {({ items }) => (
          <div className="p-2">
            {items.map((run) => (
              <Link key={run.id} href={links.run(run.run_id)} prefetch={false} className={rowClass}>
                <span className="flex-1 truncate font-mono text-xs">{run.run_id}</span>
                <RunOutcome run={{ ...run, flagged: 0 }} />
                <span className="min-w-14 text-right text-xs text-fg-muted">
                  <Time value={run.last_at} />
                </span>
              </Link>
            ))}
          </div>
        )}
      </QueryState>
    </Card>
  );
}

function OpenAnomalies({ time: { bounds }, className }: { time: TimeRangeState; className: string }): ReactNode {
  const query = { ...bounds, status: 'open', limit: SHOWN } as const;
  const anomalies = useApi(anomalyEndpoints.list, { query }, refresh);
  return (
    <Card
      flush
      title="Open anomalies"
      className={className}
      actions={<ViewAll href="/firewall/anomalies" of="anomalies" />}
    >
      <QueryState query={anomalies} empty={{ title: 'None from this period is open' }}>
        {({ items }) => (
          <div className="p-2">
            {items.map(({ id, severity, summary }) => (
              <Link key={id} href={links.anomaly(id)} prefetch={false} className={rowClass}>
                <span title={summary} className="flex-1 truncate">
                  {summary}
                </span>
                <SeverityBadge severity={severity} />
              </Link>
            ))}
          </div>
        )}
      </QueryState>
    </Card>
  );
}

/** Where to look first. */
export function Attention({ time }: { time: TimeRangeState }): ReactNode {
  const readsEvents = useCan()('events:read');
  return (
    <>
      {readsEvents && <StoppedRuns time={time} />}
      <OpenAnomalies time={time} className={cn(!readsEvents && 'col-span-full')} />
    </>
  );
}
