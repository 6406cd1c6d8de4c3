import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { Marks } from './marks';

/** One row's piece of the arrow that runs from a result down to the call it planted a target in. */
export function ProvenanceLine({ link, seq }: { link: Marks['link']; seq: number }): ReactNode {
  if (!link) return null;
  const { from, to } = link;
  return (
    <span aria-hidden className="relative -mr-2 w-4 shrink-0 self-stretch text-chart-amber">
      {seq >= from && seq <= to && (
        <span
          data-testid="provenance-line"
          className={cn(
            'absolute -inset-y-px right-1 left-0 border-l-2 border-current',
            seq === from && 'top-4.25 rounded-tl-md border-t-2',
            seq === to && 'h-5 rounded-bl-md border-b-2',
          )}
        />
      )}
      {seq === to && <ChevronRight className="absolute top-2.75 -right-0.5 size-3.5" strokeWidth={3} />}
    </span>
  );
}
