import type { Agent } from '@/lib/server/decision/gateway/agent';
import { explainHold, isOpen, resolveHold } from '@/lib/server/decision/gateway/hold';
import { holdMsOf, waitingFor } from '@/lib/server/decision/gateway/wait';
import type { Incoming } from '@/lib/server/platform/http/message';
import { clientLeft, denial, stillPending } from './failures';
import type { ModelCall } from './model-call';
import { refusal } from './protocols/failure';

interface Waiting {
  holdMs: number;
  onHold?(): void;
}

/** Returns once the call may go to the provider. A budget that asks at its limit is waited for like any hold. */
export async function admit(agent: Agent, request: Incoming, call: ModelCall, waiting?: Waiting): Promise<void> {
  const first = await call.admit();
  if (first.allowed) return;
  const { judged: decision, unapproved } = await resolveHold(first, {
    ...waitingFor(agent, request, waiting?.holdMs ?? holdMsOf(agent, request)),
    beforeWait: () => Promise.resolve(waiting?.onHold?.()),
    approvalOf: ({ verdict, approval }) => (verdict === 'pending_approval' ? approval?.id : undefined),
    redeem: (id) => call.admit(id),
  });
  if (decision.allowed) return;
  if (!unapproved) throw denial(decision);
  if (request.signal.aborted) throw clientLeft();
  if (isOpen(unapproved)) throw stillPending(agent.runtime, [unapproved], decision.reason);
  throw refusal(403, 'approval_refused', `Sluice refused this model call. ${explainHold(unapproved)}`, {
    approval_id: unapproved.id,
  });
}
