'use client';

import type { ReactNode } from 'react';
import { chartColors } from '@/components/shared/chart-theme';
import { DetailSection } from '@/components/shared/detail-list';
import { QueryState } from '@/components/shared/query-state';
import { TimeSeriesChart } from '@/components/shared/time-series-chart';
import { useApi } from '@/lib/client/hooks';
import { type Anomaly, anomalyEndpoints } from '@/lib/contracts/anomalies';
import { HeatMap } from './heat-map';
import { formatterOf } from './looks';

const REFRESH_MS = 5000;

const series = [
  { key: 'normal', label: 'Observed', color: chartColors.blue },
  { key: 'spike', label: 'Observed, a spike', color: chartColors.red },
  { key: 'expected', label: 'Expected', color: 'var(--color-fg-muted)', line: true },
];

export function FindingCharts({ finding }: { finding: Anomaly }): ReactNode {
  const chart = useApi(anomalyEndpoints.chart, { params: { id: finding.id } }, { refreshMs: REFRESH_MS });
  return (
    <QueryState query={chart}>
      {({ hours, hour_of_week, ...week }) => {
        const title = `${week.metric === 'cost' ? 'Cost' : 'Calls'} of ${finding.tool_name} by this key, each hour`;
        if (week.learned_since === null) return null;
        return (
          <>
            <DetailSection title={title}>
              <TimeSeriesChart
                label={title}
                height={170}
                series={series}
                formatValue={week.metric === 'cost' ? formatterOf('cost') : undefined}
                points={hours.map(({ at, observed, expected, spike }) => ({
                  at,
                  values: { [spike ? 'spike' : 'normal']: observed, expected },
                }))}
              />
            </DetailSection>
            {week.usual.some(Boolean) && (
              <DetailSection title="Its usual week">
                <HeatMap week={week} marked={hour_of_week} />
              </DetailSection>
            )}
          </>
        );
      }}
    </QueryState>
  );
}
