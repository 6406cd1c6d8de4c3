import type { ReactNode } from 'react';
import { Progress } from '@/components/ui/progress';
import { formatCount } from '@/lib/client/format';
import type { Import } from '@/lib/contracts/imports';

export function ImportProgress({ of }: { of?: Import }): ReactNode {
  const { state = 'reading', imported = 0, scored = 0 } = of ?? {};
  const reading = state === 'reading';
  return (
    <div className="flex min-w-32 flex-col gap-1 py-1">
      <Progress label="Import" fraction={reading ? undefined : scored / imported} />
      <span className="text-xs text-fg-muted tabular-nums">
        {reading
          ? `Checked ${formatCount(imported)} calls`
          : `Scored ${formatCount(scored)} of ${formatCount(imported)}`}
      </span>
    </div>
  );
}
