'use client';

import type { ReactNode } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCompact, formatCount } from '@/lib/client/format';
import { formatAxisTime, formatDateTime, type Instant } from '@/lib/client/format-time';
import { axisTheme, tooltipTheme } from './chart-theme';

export interface Series {
  key: string;
  label: string;
  color: string;
  /** Drawn as a dashed line over the stack, as for an expected value or a limit. */
  line?: boolean;
}

export interface Point {
  at: Instant;
  values: Partial<Record<string, number>>;
}

export interface PlotProps {
  label: string;
  series: readonly Series[];
  points: readonly Point[];
  formatValue?: (value: number) => string;
  onSelect?: (point: Point) => void;
}

export function TimeSeriesPlot({ label, series, points, formatValue, onSelect }: PlotProps): ReactNode {
  const times = points.map((point) => new Date(point.at).getTime());
  const spanMs = (times.at(-1) ?? 0) - (times[0] ?? 0);
  return (
    <ComposedChart
      responsive
      aria-label={label}
      data={points}
      barCategoryGap="12%"
      margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
      style={{ width: '100%', height: '100%', cursor: onSelect && 'pointer' }}
      onClick={({ activeIndex }) => {
        const point = activeIndex === null ? undefined : points[Number(activeIndex)];
        if (point) onSelect?.(point);
      }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        {...axisTheme}
        dataKey="at"
        height={22}
        minTickGap={48}
        tickFormatter={(at: Instant) => formatAxisTime(at, spanMs)}
      />
      <YAxis
        {...axisTheme}
        width="auto"
        tickCount={4}
        interval={0}
        allowDecimals={formatValue !== undefined}
        tickFormatter={(value: number) => (formatValue ?? formatCompact)(value)}
      />
      <Tooltip
        {...tooltipTheme}
        labelFormatter={(at) => formatDateTime(at as Instant)}
        formatter={(value) => (formatValue ?? formatCount)(Number(value))}
      />
      {series.map(({ key, label: name, color, line }) => {
        const common = { name, dataKey: (point: Point) => point.values[key] ?? 0, isAnimationActive: false };
        return line ? (
          <Line key={key} {...common} stroke={color} strokeWidth={1.5} strokeDasharray="4 3" dot={false} />
        ) : (
          <Bar key={key} {...common} stackId="stack" fill={color} maxBarSize={32} />
        );
      })}
    </ComposedChart>
  );
}
