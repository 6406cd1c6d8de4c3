import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { UsualWeek } from '@/lib/contracts/anomalies';
import { formatterOf } from './looks';

const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const FROM_MONDAY = [1, 2, 3, 4, 5, 6, 0];
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const LEGEND = [0, 0.25, 0.5, 0.75, 1];

function nameOf(hourOfWeek: number): string {
  return `${DAYS[Math.floor(hourOfWeek / 24)]} ${String(hourOfWeek % 24).padStart(2, '0')}:00`;
}

/** A quiet hour still differs from an empty one. */
function shade(share: number): { background: string } {
  const percent = share > 0 ? 10 + 90 * share : 0;
  return { background: `color-mix(in oklab, var(--color-primary) ${percent}%, var(--color-muted))` };
}

export function HeatMap({ week, marked }: { week: UsualWeek; marked?: number }): ReactNode {
  const format = formatterOf(week.metric);
  const describe = (value: number): string => `${format(value)}${week.metric === 'calls' ? ' calls' : ''} an hour`;
  const peak = Math.max(...week.usual);
  const busiest =
    peak > 0 ? `busiest on ${nameOf(week.usual.indexOf(peak))}, with ${describe(peak)}` : 'no regular traffic yet';
  return (
    <figure className="flex flex-col gap-2 text-xs text-fg-muted">
      <div
        role="img"
        aria-label={`The usual week: ${busiest}`}
        className="grid grid-cols-[2rem_repeat(24,minmax(0,1fr))] items-center gap-0.5"
      >
        {FROM_MONDAY.map((day) => (
          <div key={day} className="contents">
            <span>{DAYS[day]}</span>
            {HOURS.map((hour) => day * 24 + hour).map((at) => (
              <span
                key={at}
                title={`${nameOf(at)}: ${describe(week.usual[at] ?? 0)}`}
                style={shade(peak > 0 ? (week.usual[at] ?? 0) / peak : 0)}
                className={cn('h-4.5 rounded-xs', at === marked && 'outline-2 outline-chart-red')}
              />
            ))}
          </div>
        ))}
        <span />
        {HOURS.filter((hour) => hour % 3 === 0).map((hour) => (
          <span key={hour} className="col-span-3 tabular-nums">
            {String(hour).padStart(2, '0')}
          </span>
        ))}
      </div>
      <figcaption className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <span>
          Hours in {week.timezone}
          {marked !== undefined && `; this finding began in the outlined one, ${nameOf(marked)}`}
        </span>
        {peak > 0 && (
          <span className="flex items-center gap-0.5">
            <span className="mr-1">0</span>
            {LEGEND.map((share) => (
              <span key={share} className="size-3 rounded-xs" style={shade(share)} />
            ))}
            <span className="ml-1">{describe(peak)}</span>
          </span>
        )}
      </figcaption>
    </figure>
  );
}
