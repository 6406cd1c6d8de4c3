import Link from 'next/link';
import type { ReactNode } from 'react';
import { verdictLooks } from '@/components/shared/verdict-badge';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { formatCount } from '@/lib/client/format';
import type { Totals } from '@/lib/contracts/overview';
import { VERDICTS } from '@/lib/engine/model/verdict';

interface Row extends Totals {
  id: string;
  name: string;
  href?: string;
}

const rowClass = 'grid h-8 grid-cols-[minmax(0,1fr)_28%_3.5rem] items-center gap-3 rounded-md px-2';

function VerdictBar({ row, most }: { row: Row; most: number }): ReactNode {
  const present = VERDICTS.filter((verdict) => row[verdict] > 0);
  const label = present.map((verdict) => `${verdictLooks[verdict].label} ${formatCount(row[verdict])}`).join(', ');
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className="flex h-1.5 min-w-1.5 gap-px overflow-clip rounded-full"
      style={{ width: `${(row.calls / most) * 100}%` }}
    >
      {present.map((verdict) => (
        <span
          key={verdict}
          className="min-w-0.5"
          style={{ flexGrow: row[verdict], background: verdictLooks[verdict].color }}
        />
      ))}
    </span>
  );
}

export function TopList({
  title,
  description,
  rows,
  empty,
  mono,
}: {
  title: string;
  description?: string;
  rows: Row[];
  empty: string;
  mono?: boolean;
}): ReactNode {
  const most = Math.max(1, ...rows.map(({ calls }) => calls));
  return (
    <Card flush title={title} description={description}>
      {rows.length === 0 && <p className="px-4 py-10 text-center text-fg-muted">{empty}</p>}
      <ul className="p-2 empty:hidden">
        {rows.map((row) => {
          const content = (
            <>
              <span title={row.name} className={cn('truncate', mono && 'font-mono text-xs')}>
                {row.name}
              </span>
              <VerdictBar row={row} most={most} />
              <span className="text-right tabular-nums">{formatCount(row.calls)}</span>
            </>
          );
          return (
            <li key={row.id}>
              {row.href ? (
                <Link href={row.href} prefetch={false} className={cn(rowClass, 'hover:bg-muted')}>
                  {content}
                </Link>
              ) : (
                <div className={rowClass}>{content}</div>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
