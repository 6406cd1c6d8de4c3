import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { cn } from '@/components/ui/cn';
import { humanize } from '@/lib/client/format';
import type { Anomaly } from '@/lib/contracts/anomalies';
import { formatterOf, kindIcons, SeverityBadge, StateBadges, titleOf } from './looks';

function ObservedAgainstExpected({ finding: { kind, observed, baseline } }: { finding: Anomaly }): ReactNode {
  const format = formatterOf(kind === 'burn_spike' ? 'cost' : 'calls');
  // Sending a call once is what is expected of a loop.
  const expected = kind === 'retry_loop' ? 1 : baseline;
  const bars = [
    { label: 'Observed', value: observed, fill: 'bg-chart-red' },
    { label: 'Expected', value: expected, fill: 'bg-chart-grey' },
  ];
  return (
    <span className="grid w-52 shrink-0 grid-cols-[auto_1fr_3.5rem] items-center gap-x-2 text-xs text-fg-muted">
      {bars.map(({ label, value, fill }) => (
        <span key={label} className="contents">
          <span>{label}</span>
          <span className={cn('h-1.5 min-w-px rounded-xs', fill)} style={{ width: `${(100 * value) / observed}%` }} />
          <span className="text-right text-fg tabular-nums">{format(value)}</span>
        </span>
      ))}
    </span>
  );
}

export function FindingRow({ finding, onOpen }: { finding: Anomaly; onOpen: () => void }): ReactNode {
  const Icon = kindIcons[finding.kind];
  return (
    <li className="border-t first:border-t-0">
      <button
        type="button"
        data-finding={finding.id}
        onClick={onOpen}
        className="flex w-full cursor-pointer flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3 text-left -outline-offset-2 hover:bg-muted"
      >
        <span className="flex min-w-0 flex-1 basis-72 flex-col gap-1">
          <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <SeverityBadge severity={finding.severity} />
            <span className="flex items-center gap-1.5 font-medium">
              <Icon aria-hidden className="size-3.5 text-fg-muted" />
              {humanize(finding.kind)}
            </span>
            <span className="min-w-0 font-mono text-xs wrap-anywhere">{titleOf(finding)}</span>
            <StateBadges finding={finding} />
          </span>
          <span className="wrap-anywhere text-fg-muted">{finding.summary}</span>
        </span>
        <ObservedAgainstExpected finding={finding} />
        <span className="ml-auto text-right text-xs text-fg-muted sm:w-24">
          <Time value={finding.last_seen} />
        </span>
      </button>
    </li>
  );
}
