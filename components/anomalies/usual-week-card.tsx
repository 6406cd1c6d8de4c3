'use client';

import { CalendarRange } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { QueryState } from '@/components/shared/query-state';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { anomalyEndpoints } from '@/lib/contracts/anomalies';
import { METRICS } from '@/lib/engine/anomalies/series';
import { HeatMap } from './heat-map';

const options = METRICS.map((value) => ({ value, label: humanize(value) }));

export function UsualWeekCard(): ReactNode {
  const [metric, setMetric] = useQueryState('metric', parseAsStringLiteral(METRICS).withDefault('calls'));
  const week = useApi(anomalyEndpoints.baseline, { query: { metric } }, { keepPrevious: true });
  return (
    <Card
      title="The usual week"
      description="Learned from the last 14 days. Each tool and key is judged against a week of its own."
      actions={<SegmentedControl label="Measure" value={metric} options={options} onValueChange={setMetric} />}
    >
      <QueryState query={week}>
        {(data) =>
          data.usual.some(Boolean) ? (
            <HeatMap week={data} />
          ) : (
            <EmptyState
              icon={CalendarRange}
              title="Still learning"
              description="Floods, retry loops and risky new paths are caught already. Import past calls to learn the rest today."
            />
          )
        }
      </QueryState>
    </Card>
  );
}
