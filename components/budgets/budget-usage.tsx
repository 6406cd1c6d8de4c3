'use client';

import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Progress } from '@/components/ui/progress';
import { formatCount, formatUsd, humanize, plural } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { MOST_SUBJECTS_RANKED, type SubjectUse, usageEndpoint } from '@/lib/contracts/budgets';

const NEARLY_FULL = 0.8;

function UsageRow({ use, unit }: { use: SubjectUse; unit: string }): ReactNode {
  const { per, subject, name = subject, tenant_id, used, limit, remaining, refills_at } = use;
  const format = unit === 'usd' ? formatUsd : formatCount;
  const fraction = remaining === 0 ? 1 : used / limit;
  const who = per === 'workspace' ? 'The workspace' : `${humanize(per)} ${name}${tenant_id ? ` of ${tenant_id}` : ''}`;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 md:grid-cols-[minmax(0,2fr)_9rem_minmax(0,2fr)_14rem]">
      <span title={who} className="truncate">
        {who}
      </span>
      <span className="text-right tabular-nums">
        {format(used)} of {format(limit)}
        {unit !== 'usd' && ` ${unit}`}
      </span>
      <Progress
        label={`Use by ${who}`}
        fraction={fraction}
        tone={fraction >= 1 ? 'danger' : fraction >= NEARLY_FULL ? 'warning' : 'accent'}
        className="max-md:col-span-2"
      />
      <span className="text-xs text-fg-muted max-md:col-span-2">
        {remaining === 0 ? <span className="font-medium text-danger">None left</span> : `${format(remaining)} left`}
        {refills_at ? (
          <>
            {' · refills '}
            <Time value={refills_at} />
          </>
        ) : (
          ' · does not refill'
        )}
      </span>
    </li>
  );
}

/** Who has used how much of a saved budget, fullest first. */
export function BudgetUsage({ ruleId, shown }: { ruleId: string; shown: number }): ReactNode {
  const usage = useApi(usageEndpoint, { params: { id: ruleId }, query: { limit: shown } }, { refreshMs: 15_000 });
  return (
    <QueryState query={usage}>
      {({ items, unit, subjects, partial }) => (
        <div className="flex flex-col gap-2">
          {items.length === 0 ? (
            <p className="text-xs text-fg-muted">Nothing of it is in use.</p>
          ) : (
            <ul aria-label="Use against the limit" className="flex flex-col gap-3 md:gap-1.5">
              {items.map((use) => (
                <UsageRow key={JSON.stringify([use.per, use.tenant_id, use.subject])} use={use} unit={unit} />
              ))}
            </ul>
          )}
          {subjects > items.length && (
            <p className="text-xs text-fg-muted">
              And {plural(subjects - items.length, 'other')}, none of them fuller
              {partial && `, among the ${formatCount(MOST_SUBJECTS_RANKED)} that called last`}.
            </p>
          )}
        </div>
      )}
    </QueryState>
  );
}
