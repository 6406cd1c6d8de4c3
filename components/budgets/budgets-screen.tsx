'use client';

import { Gauge, Plus } from 'lucide-react';
import Link from 'next/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { chartColors } from '@/components/shared/chart-theme';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { StatRow } from '@/components/shared/stat-row';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { TimeSeriesChart } from '@/components/shared/time-series-chart';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { type Column, Table } from '@/components/ui/table';
import { formatCount, formatPercent, formatUsd, humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { rangeParams, type TimeRange, useTimeRange } from '@/lib/client/time-range';
import { type Spend, SPEND_DIMENSIONS, type SpendDimension, spendEndpoint } from '@/lib/contracts/budgets';
import { BudgetRules } from './budget-rules';

const COLORS = [chartColors.blue, chartColors.teal, chartColors.violet, chartColors.amber, chartColors.green];
const FILTERS = { tool: 'tool_name', model: 'tool_name', key: 'key_id', user: 'user_id', tenant: 'tenant_id' };
const NEW_BUDGET = links.draftRule({ label: 'Cost per run', verdict: 'deny', cap_cost: { max_usd: 5, per: 'run' } });

function SpendChart({
  spend: { items, buckets },
  field,
  title,
}: {
  spend: Spend;
  field: 'cost_usd' | 'limit_hits';
  title: string;
}): ReactNode {
  const count = buckets[0]?.[field].length ?? 0;
  const series = Array.from({ length: count }, (_, index) => {
    const isRest = index === count - 1;
    return {
      key: `s${index}`,
      label: (!isRest && items[index]?.name) || 'Others',
      color: (!isRest && COLORS[index]) || chartColors.grey,
    };
  }).filter((_, index) => buckets.some((bucket) => bucket[field][index]));
  const points = buckets.map((bucket) => ({
    at: bucket.at,
    values: Object.fromEntries(bucket[field].map((value, index) => [`s${index}`, value])),
  }));
  return (
    <Card title={title}>
      {series.length > 0 ? (
        <TimeSeriesChart
          label={`${title} over time`}
          series={series}
          points={points}
          formatValue={field === 'cost_usd' ? formatUsd : undefined}
        />
      ) : (
        <p className="grid h-55 place-items-center text-fg-muted">None in this range.</p>
      )}
    </Card>
  );
}

function columnsOf(by: SpendDimension, totalUsd: number, range: TimeRange): Column<Spend['items'][number]>[] {
  const eventsOf = (id: string): string =>
    links.events({ ...rangeParams(range), [FILTERS[by]]: by === 'model' ? `model:${id}` : id });
  return [
    {
      header: humanize(by),
      cell: ({ id, name }) => (
        <Link href={eventsOf(id)} prefetch={false} className="font-medium wrap-anywhere hover:underline">
          {name}
        </Link>
      ),
    },
    { header: 'Calls', align: 'right', from: 'sm', cell: ({ calls }) => formatCount(calls) },
    { header: 'Limit hits', align: 'right', cell: ({ limit_hits }) => formatCount(limit_hits) },
    { header: 'Cost', align: 'right', cell: ({ cost_usd }) => formatUsd(cost_usd) },
    {
      header: 'Share',
      align: 'right',
      from: 'sm',
      cell: ({ cost_usd }) => formatPercent(totalUsd && cost_usd / totalUsd),
    },
  ];
}

export function BudgetsScreen(): ReactNode {
  const [by, setBy] = useQueryState('by', parseAsStringLiteral(SPEND_DIMENSIONS).withDefault('tool'));
  const time = useTimeRange('24h');
  const query = useApi(spendEndpoint, { query: { by, ...time.bounds } }, { refreshMs: 15_000 });
  return (
    <>
      <PageHeader
        title="Budgets"
        description="Who is close to a limit, and what calls have cost, reserved or settled."
        actions={
          <PermissionButton permission="policies:write" variant="primary" icon={Plus} href={NEW_BUDGET}>
            New budget
          </PermissionButton>
        }
      />
      <BudgetRules />
      <div className="mt-2 flex flex-wrap items-center justify-between gap-2">
        <SegmentedControl
          label="Group by"
          value={by}
          options={SPEND_DIMENSIONS.map((value) => ({ value, label: `${humanize(value)}s` }))}
          onValueChange={(value) => void setBy(value)}
        />
        <TimeRangePicker state={time} />
      </div>
      <QueryState
        query={query}
        empty={{
          icon: Gauge,
          title: `No calls with a ${by} in this range`,
          description: 'Choose a longer range, or another grouping.',
        }}
      >
        {(spend) => (
          <>
            <StatRow
              stats={[
                {
                  label: 'Cost',
                  value: formatUsd(spend.total.cost_usd),
                  hint: spend.whole_hours && 'Over whole hours',
                },
                {
                  label: 'Calls let through',
                  value: formatCount(spend.total.calls),
                  hint: by !== 'key' && `With a ${by}`,
                },
                {
                  label: 'Limit hits',
                  value: formatCount(spend.total.limit_hits),
                  href: links.events({ reason_code: 'budget,deferred,read_only', ...rangeParams(time.range) }),
                },
              ]}
            />
            <div className="grid gap-4 lg:grid-cols-2">
              <SpendChart spend={spend} field="cost_usd" title="Cost" />
              <SpendChart spend={spend} field="limit_hits" title="Limit hits" />
            </div>
            <Card flush>
              <Table
                label={`Cost by ${by}`}
                columns={columnsOf(by, spend.total.cost_usd, time.range)}
                rows={spend.items}
                rowKey={({ id }) => id}
              />
            </Card>
          </>
        )}
      </QueryState>
    </>
  );
}
