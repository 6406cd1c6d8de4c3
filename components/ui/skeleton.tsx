import type { ReactNode } from 'react';
import { cn } from './cn';

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <div aria-hidden className={cn('h-4 animate-pulse rounded bg-muted', className)} />;
}

export function SkeletonRows({ rows = 5 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-5 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex gap-4">
          <Skeleton className="w-1/6" />
          <Skeleton className={row % 2 === 0 ? 'w-1/2' : 'w-1/3'} />
          <Skeleton className="ml-auto w-1/12" />
        </div>
      ))}
    </div>
  );
}
