import { Progress as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';

const fills = { accent: 'bg-primary', warning: 'bg-chart-amber', danger: 'bg-chart-red' };

interface ProgressProps {
  label: string;
  /** From 0 to 1; left out while the total is unknown. */
  fraction?: number;
  tone?: keyof typeof fills;
  className?: string;
}

export function Progress({ label, fraction, tone = 'accent', className }: ProgressProps): ReactNode {
  const percent = fraction === undefined ? null : Math.round(Math.min(1, Math.max(0, fraction || 0)) * 100);
  return (
    <Primitive.Root
      aria-label={label}
      value={percent}
      className={cn('h-1.5 w-full overflow-hidden rounded-full bg-line', className)}
    >
      <Primitive.Indicator
        className={cn('h-full rounded-full transition-[width]', fills[tone], percent === null && 'animate-pulse')}
        style={{ width: `${percent ?? 100}%` }}
      />
    </Primitive.Root>
  );
}
