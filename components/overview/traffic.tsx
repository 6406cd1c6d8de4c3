'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { VerdictHistogram } from '@/components/events/verdict-histogram';
import { StatRow } from '@/components/shared/stat-row';
import { Card } from '@/components/ui/card';
import { useCan } from '@/lib/client/account';
import { formatCount, formatPercent, formatUsd } from '@/lib/client/format';
import { links } from '@/lib/client/links';
import { rangeParams, type TimeRangeState } from '@/lib/client/time-range';
import { withQuery } from '@/lib/contracts/endpoint-input';
import type { Overview } from '@/lib/contracts/overview';
import { Attention } from './attention';
import { TopList } from './top-list';

export function Traffic({
  overview: { totals, histogram, top_tools, top_rules, whole_hours },
  time,
}: {
  overview: Overview;
  time: TimeRangeState;
}): ReactNode {
  const router = useRouter();
  const readsEvents = useCan()('events:read');
  const eventsOf = (filters: Record<string, string>): string | undefined =>
    readsEvents ? links.events({ ...filters, ...rangeParams(time.range) }) : undefined;
  const coverage = whole_hours ? 'Over the whole hours that the range touches' : undefined;
  const share = (count: number): string => `${formatPercent(count / Math.max(1, totals.calls))} of calls`;
  return (
    <>
      <StatRow
        stats={[
          { label: 'Calls judged', value: formatCount(totals.calls), hint: 'Tools and models', href: eventsOf({}) },
          {
            label: 'Denied',
            value: formatCount(totals.deny),
            hint: share(totals.deny),
            href: eventsOf({ verdict: 'deny' }),
          },
          {
            label: 'Held for approval',
            value: formatCount(totals.pending_approval),
            hint: share(totals.pending_approval),
            href: eventsOf({ verdict: 'pending_approval' }),
          },
          {
            label: 'Would be stopped',
            value: formatCount(totals.shadowed),
            hint: 'Shadow or observe',
            href: eventsOf({ shadow_verdict: 'deny,pending_approval' }),
          },
          {
            label: 'Cost',
            value: formatUsd(totals.cost_usd),
            hint: 'Tools and models',
            href: readsEvents ? withQuery('/firewall/budgets', rangeParams(time.range)) : undefined,
          },
        ]}
      />
      <Card title="Verdicts over time">
        <VerdictHistogram
          histogram={histogram}
          height={200}
          onSelect={readsEvents ? (chosen) => router.push(links.events(rangeParams(chosen))) : undefined}
        />
      </Card>
      <div className="grid gap-4 md:grid-cols-2">
        <Attention time={time} />
        <TopList
          mono
          title="Top tools"
          description={coverage}
          empty="No tool was called in this period."
          rows={top_tools.map((row) => ({
            ...row,
            id: row.tool_name,
            name: row.tool_name,
            href: eventsOf({ tool_name: row.tool_name }),
          }))}
        />
        <TopList
          title="Top rules"
          description={coverage}
          empty="No rule matched in this period."
          rows={top_rules.map((row) => ({
            ...row,
            id: row.rule_id,
            name: row.label,
            href: eventsOf({ rule_id: row.rule_id }),
          }))}
        />
      </div>
    </>
  );
}
