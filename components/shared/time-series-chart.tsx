'use client';

import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Skeleton } from '@/components/ui/skeleton';
import type { PlotProps } from './time-series-plot';

// Recharts is the console's largest dependency, so it loads only once a chart is on screen.
const Plot = dynamic(async () => (await import('./time-series-plot')).TimeSeriesPlot, {
  ssr: false,
  loading: () => <Skeleton className="h-full" />,
});

export function TimeSeriesChart({ height = 220, ...plot }: PlotProps & { height?: number }): ReactNode {
  return (
    <figure aria-label={plot.label} className="min-w-0">
      <div style={{ height }} className="**:not-focus-visible:outline-none">
        <Plot {...plot} />
      </div>
      {plot.series.length > 1 && (
        <ul className="mt-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-fg-muted">
          {plot.series.map(({ key, label, color, line }) => (
            <li key={key} className="flex items-center gap-1.5">
              <span className={line ? 'h-0.5 w-3' : 'size-2 rounded-xs'} style={{ background: color }} />
              {label}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}
