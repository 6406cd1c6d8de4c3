import { CircleAlert, CircleCheck, CirclePause, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { formatCount, plural } from '@/lib/client/format';
import type { StreamView } from '@/lib/contracts/streams';

/** A busy log is always a moment ahead, which is not worth a warning. */
const BEHIND_SECONDS = 10;

export function StreamBadge({ stream: { state, lag_seconds } }: { stream: StreamView }): ReactNode {
  if (state === 'paused')
    return (
      <Badge tone="neutral" icon={CirclePause}>
        Paused
      </Badge>
    );
  if (state === 'failing')
    return (
      <Badge tone="danger" icon={CircleAlert}>
        Failing
      </Badge>
    );
  if (lag_seconds >= BEHIND_SECONDS)
    return (
      <Badge tone="warning" icon={Hourglass}>
        Catching up
      </Badge>
    );
  return (
    <Badge tone="success" icon={CircleCheck}>
      On
    </Badge>
  );
}

function Figure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className="text-xs text-fg-muted">{label}</dt>
      <dd className="tabular-nums">{children}</dd>
    </div>
  );
}

export function StreamHealth({ stream, readAt }: { stream: StreamView; readAt: number }): ReactNode {
  const { state, lag, lag_seconds, delivered, last_delivered_at, last_error, last_error_at, failures } = stream;
  return (
    <>
      <dl className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <Figure label="Lag">{lag === 0 ? 'None' : plural(lag, 'entry', 'entries')}</Figure>
        <Figure label="Oldest waiting">
          <Time value={lag === 0 ? null : new Date(readAt - lag_seconds * 1000).toISOString()} />
        </Figure>
        <Figure label="Events delivered">{formatCount(delivered)}</Figure>
        <Figure label="Last delivery">
          <Time value={last_delivered_at} fallback="Never" />
        </Figure>
      </dl>
      {last_error && (
        <Callout tone={state === 'failing' ? 'danger' : 'warning'} title={last_error}>
          Last seen <Time value={last_error_at} />.
          {state === 'failing' &&
            ` After ${plural(failures, 'failed attempt')}, Sluice keeps trying and skips nothing.`}
        </Callout>
      )}
      {state === 'paused' && (
        <p className="text-xs text-fg-muted">
          It keeps its place, and retention keeps the entries that it has yet to send.
        </p>
      )}
    </>
  );
}
