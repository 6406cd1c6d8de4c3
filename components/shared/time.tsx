'use client';

import type { ReactNode } from 'react';
import { formatClock, formatDateTime, formatFullTime, formatRelative, type Instant } from '@/lib/client/format-time';
import { useNow } from '@/lib/client/use-now';

const REFRESH_MS = 15_000;

function Relative({ value }: { value: Instant }): ReactNode {
  useNow(REFRESH_MS);
  return formatRelative(value);
}

interface TimeProps {
  value: Instant | null | undefined;
  format?: 'relative' | 'datetime' | 'clock';
  /** Shown when there is no time, such as "Never". */
  fallback?: string;
}

export function Time({ value, format = 'relative', fallback = '—' }: TimeProps): ReactNode {
  if (value === null || value === undefined) return <span className="text-fg-muted">{fallback}</span>;
  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={formatFullTime(value)}
      className="whitespace-nowrap tabular-nums"
    >
      {format === 'relative' ? <Relative value={value} /> : (format === 'clock' ? formatClock : formatDateTime)(value)}
    </time>
  );
}
