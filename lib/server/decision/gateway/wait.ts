import type { ApprovalProgress } from '@/lib/contracts/approvals';
import { invalidField } from '@/lib/contracts/errors';
import { REVIEW_BEFORE_PROMPT_MS } from '@/lib/engine/history/review';
import type { Key } from '@/lib/engine/model/config-types';
import type { Incoming } from '@/lib/server/platform/http/message';
import type { Agent } from './agent';
import type { Holder } from './hold';
import { onStep } from './on-step';
import { withApproval } from './own-approval';

/** How soon a decision made on another replica is noticed. */
const POLL_MS = 1000;
/** Just under the minute after which many proxies drop a silent connection. */
export const SILENT_HOLD_SECONDS = 55;
const LONGEST_HOLD_SECONDS = 3600;
const HOLD_HEADER = 'x-sluice-hold-seconds';

export function holdSecondsOf(key: Key, byDefault: number): number {
  return key.on_hold === 'reply' ? 0 : (key.hold_seconds ?? byDefault);
}

/** How long this request waits for approvers, in all. */
export function holdMsOf({ key }: Agent, request: Incoming, defaultSeconds = SILENT_HOLD_SECONDS): number {
  const asked = request.header(HOLD_HEADER);
  if (!asked) return holdSecondsOf(key, defaultSeconds) * 1000;
  const seconds = Number(asked);
  if (seconds >= 0 && seconds <= LONGEST_HOLD_SECONDS) return seconds * 1000;
  throw invalidField(HOLD_HEADER, `must be a number from 0 to ${LONGEST_HOLD_SECONDS}`);
}

interface Wait {
  waitMs: number;
  signal?: AbortSignal;
  /** Ends the wait while the approval is still pending. */
  isOver?(progress: ApprovalProgress): boolean;
}

/** Resolves as soon as the approval is no longer `pending`, or when the time is up or the signal aborts. */
export async function waitForApproval(
  agent: Agent,
  id: string,
  { waitMs, signal, isOver }: Wait,
): Promise<ApprovalProgress> {
  const { runtime } = agent;
  const until = Date.now() + waitMs;
  for (;;) {
    let wake = (): void => undefined;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    // Listening starts before the read, so that a decision between the two is not missed.
    const stopListening = onStep(runtime, id, wake);
    signal?.addEventListener('abort', wake);
    let timer: NodeJS.Timeout | undefined;
    try {
      const progress = await withApproval(agent, id);
      const left = until - Date.now();
      if (progress.state !== 'pending' || isOver?.(progress)) return progress;
      if (left <= 0 || signal?.aborted || runtime.stopping.aborted) return progress;
      timer = setTimeout(wake, Math.min(left, POLL_MS));
      await woken;
    } finally {
      clearTimeout(timer);
      stopListening();
      signal?.removeEventListener('abort', wake);
    }
  }
}

/** For an approval that its requester is about to be prompted for. Once this resolves, the reviewer cannot release it. */
export function waitForReviewer(agent: Agent, id: string, signal: AbortSignal): Promise<ApprovalProgress> {
  const isOver = ({ releasable }: ApprovalProgress): boolean => !releasable;
  return waitForApproval(agent, id, { waitMs: REVIEW_BEFORE_PROMPT_MS + POLL_MS, signal, isOver });
}

/** The waiting half of a `Holder`. All its waits together last `holdMs` from now, or until the client leaves. */
export function waitingFor(agent: Agent, request: Incoming, holdMs: number): Pick<Holder<unknown>, 'signal' | 'wait'> {
  const until = Date.now() + holdMs;
  return {
    signal: request.signal,
    wait: (id) => waitForApproval(agent, id, { waitMs: until - Date.now(), signal: request.signal }),
  };
}
