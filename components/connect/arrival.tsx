import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { ButtonLink } from '@/components/ui/button';
import { links } from '@/lib/client/links';
import type { LogEvent } from '@/lib/contracts/event';

/** The key's newest call, with whatever stands between it and a working agent. */
export function Arrival({ event, obstacle }: { event: LogEvent | undefined; obstacle?: string }): ReactNode {
  if (!event && obstacle) return <p className="text-fg-muted">No call can pass yet, since {obstacle}.</p>;
  if (!event) {
    return (
      <p className="flex items-center gap-2 text-fg-muted">
        <span className="size-2 animate-pulse rounded-full bg-chart-amber" />
        Waiting for the first call…
      </p>
    );
  }
  const {
    id,
    type,
    tool_name = '',
    verdict = 'allow',
    shadow_verdict,
    allowed,
    reason,
    run_id,
    key_id,
    at,
    result,
  } = event;
  const problem = allowed ? result?.error && `It failed: ${result.error}` : reason;
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-2">
        <span className="font-medium">
          {allowed || type === 'decision' ? 'Connected.' : 'It reached Sluice, but no model.'}
        </span>
        <span className="font-mono text-xs wrap-anywhere">{tool_name}</span>
        <VerdictBadge verdict={shadow_verdict ?? verdict} shadow={Boolean(shadow_verdict)} />
        <span className="text-fg-muted">
          <Time value={at} />
        </span>
        <span className="ml-auto flex gap-2">
          <ButtonLink size="sm" href={run_id ? links.run(run_id, id) : links.events({ key_id, event: id })}>
            Open it
          </ButtonLink>
        </span>
      </div>
      {problem && <p className="text-fg-muted">{problem}</p>}
    </div>
  );
}
