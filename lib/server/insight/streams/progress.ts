import type { Prisma } from '@/lib/server/platform/db/generated/client';
import { type Batch, LARGEST_BATCH } from './batch';
import type { Outcome } from './send';
import type { StoredStream } from './stored';

const LONGEST_PAUSE_SECONDS = 30;
const LONGEST_ASKED_SECONDS = 300;
const TOO_LARGE = 413;

type Progress = Prisma.StreamUpdateManyMutationInput;

/** Every failure is tried again, whatever its status: a wrong token is mended later, and must cost no events. */
export function afterFailure({ failures }: Pick<StoredStream, 'failures'>, outcome: Outcome, now: number): Progress {
  const asked = Math.min(outcome.retryAfterSeconds ?? 0, LONGEST_ASKED_SECONDS);
  const pause = Math.max(Math.min(2 ** failures, LONGEST_PAUSE_SECONDS), asked);
  return {
    failures: failures + 1,
    next_attempt_at: new Date(now + pause * 1000),
    last_error: outcome.error,
    last_error_at: new Date(now),
  };
}

/** What a request's outcome changes. The cursor moves only past what was accepted. */
export function progressOf(
  stream: StoredStream,
  { items, through, isFull }: Batch,
  outcome: Outcome,
  now: number,
): Progress {
  const sent = items.length;
  if (outcome.status === TOO_LARGE && sent > 1) return { batch_size: Math.ceil(sent / 2) };
  if (outcome.error) return afterFailure(stream, outcome, now);
  const moved = { seq: through, failures: 0, next_attempt_at: null };
  if (sent === 0) return moved;
  return {
    ...moved,
    // It stays near what fitted, so that little is read for nothing, and grows back slowly after a refusal.
    batch_size: Math.min(LARGEST_BATCH, Math.ceil((isFull ? sent : stream.batch_size) * 1.1)),
    delivered: { increment: sent },
    last_delivered_at: new Date(now),
    last_error: outcome.warning ?? null,
    last_error_at: outcome.warning ? new Date(now) : null,
  };
}
