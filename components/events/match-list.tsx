import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Badge } from '@/components/ui/badge';
import { formatCount, plural } from '@/lib/client/format';
import { links } from '@/lib/client/links';
import type { Chain, LogEvent } from '@/lib/contracts/event';
import { strictestFirst } from '@/lib/engine/model/verdict';

export function ChainSteps({ chain }: { chain: Chain }): ReactNode {
  return (
    <ol aria-label="Steps" className="flex flex-wrap items-center gap-x-1.5 gap-y-1 text-xs">
      {chain.steps.map(({ match, min_count, egress, new_destination, condition, event_ids, in_other_runs }, index) => (
        <li key={index} className="flex max-w-full items-center gap-1.5">
          {index > 0 && <ArrowRight aria-hidden className="size-3 shrink-0 text-fg-muted" />}
          <span className="flex min-w-0 flex-wrap items-center gap-x-1.5 rounded-md border bg-surface px-1.5 py-0.5">
            <span className="font-semibold text-violet">{index + 1}</span>
            {match === '*' ? (
              <span>any {egress ? 'egress' : 'tool'}</span>
            ) : (
              <span className="font-mono wrap-anywhere">{match}</span>
            )}
            {condition && <span className="wrap-anywhere">where {condition}</span>}
            {min_count > 1 && <span>× {formatCount(min_count)}</span>}
            {egress && match !== '*' && <span>as egress</span>}
            {new_destination && <span>to a new destination</span>}
            {in_other_runs > 0 && (
              <span className="text-fg-muted">({formatCount(in_other_runs)} outside this run)</span>
            )}
            {event_ids.length < min_count && (
              <span className="text-fg-muted">({plural(min_count - event_ids.length, 'call')} not found)</span>
            )}
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Labels come from the log, so a rule is still named after it has been deleted. */
export function MatchList({
  matches,
  chains,
  reason,
}: {
  matches: NonNullable<LogEvent['matches']>;
  chains: readonly Chain[];
  /** Already on screen, so a detail that it holds is not repeated. */
  reason?: string;
}): ReactNode {
  return (
    <ul className="divide-y rounded-lg border">
      {matches.toSorted(strictestFirst).map(({ rule_id, label, verdict, shadow_verdict, waived, detail }, index) => {
        const chain = chains.find((candidate) => candidate.rule_id === rule_id);
        return (
          <li key={index} className="flex flex-col gap-1.5 px-3 py-2">
            <div className="flex items-start gap-2">
              <span className="min-w-0 flex-1 font-medium wrap-anywhere">
                {rule_id.startsWith('rule_') ? (
                  <Link href={links.rule(rule_id)} prefetch={false} className="link">
                    {label}
                  </Link>
                ) : (
                  label
                )}
              </span>
              {waived && <Badge>Waived</Badge>}
              <VerdictBadge verdict={shadow_verdict ?? verdict} shadow={Boolean(shadow_verdict)} />
            </div>
            {chain ? (
              <ChainSteps chain={chain} />
            ) : (
              detail && !reason?.includes(detail) && <p className="text-xs wrap-anywhere text-fg-muted">{detail}</p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
