import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

export interface Stat {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  href?: string;
}

const cellClass = 'min-w-0 flex-1 basis-32 bg-surface px-4 py-3';

export function StatRow({ stats }: { stats: readonly Stat[] }): ReactNode {
  return (
    <div
      className={cn(
        'flex flex-wrap gap-px overflow-clip rounded-lg border bg-line',
        stats.length % 3 === 0 && 'max-sm:*:basis-[30%] max-sm:*:px-3',
      )}
    >
      {stats.map(({ label, value, hint, href }) => {
        const content = (
          <>
            <div className="truncate text-xs text-fg-muted">{label}</div>
            <div className="mt-0.5 truncate text-lg font-semibold sm:text-xl tracking-tight tabular-nums">{value}</div>
            {hint && <div className="truncate text-xs text-fg-muted">{hint}</div>}
          </>
        );
        return href ? (
          <Link key={label} href={href} className={`${cellClass} -outline-offset-2 hover:bg-muted`}>
            {content}
          </Link>
        ) : (
          <div key={label} className={cellClass}>
            {content}
          </div>
        );
      })}
    </div>
  );
}
