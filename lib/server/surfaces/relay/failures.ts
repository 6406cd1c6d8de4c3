import { agentApprovalEndpoints } from '@/lib/contracts/approvals';
import type { Decision } from '@/lib/contracts/decisions';
import { explainHold, type HoldStatus } from '@/lib/server/decision/gateway/hold';
import type { Runtime } from '@/lib/server/decision/runtime';
import { jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import type { Dialect } from './protocols/dialect';
import { type Failure, refusal, RelayError } from './protocols/failure';

export function toFailure(runtime: Runtime, error: unknown): Failure {
  if (error instanceof RelayError) return error.failure;
  const { status, code, message } = toApiError(runtime, error);
  return { status, code, message, retry: status === 429 || status === 503 };
}

export function failureReply(dialect: Dialect, failure: Failure, headers?: Record<string, string>): Reply {
  const all = {
    ...headers,
    ...dialect.errorHeaders?.(failure),
    'x-should-retry': String(failure.retry),
    ...failure.headers,
  };
  return jsonReply(dialect.errorBody(failure), failure.status, all);
}

export function denial({ decision_id, reason_code, reason, budget, retry_after_seconds }: Decision): RelayError {
  const fields = { decision_id, budget, retry_after_seconds };
  return refusal(403, reason_code, `Sluice refused this model call. ${reason}`, fields);
}

/** How an open approval stands, and how to answer its approver's question. */
export function explainOpen(status: HoldStatus): string {
  if (status.question === undefined) return explainHold(status);
  const path = agentApprovalEndpoints.reply.path.replace('{id}', status.id);
  return `${explainHold(status)}\nTo answer, POST {"message": "…"} to ${path} with this key.`;
}

export function stillPending({ stopping }: Runtime, open: HoldStatus[], lead: string): RelayError {
  const message = `${lead} ${open.map(explainOpen).join(' ')} Send the same request again to collect the outcome.`;
  const asked = open.find(({ question }) => question !== undefined);
  const ids = open.map(({ id }) => id);
  const fields = { approval_id: asked?.id ?? ids[0], approval_ids: ids, question: asked?.question };
  // The wait was ended by a shutdown, and another server can take it up.
  const retry = stopping.aborted && !asked;
  return new RelayError({ status: retry ? 503 : 403, code: 'approval_pending', message, retry, fields });
}

export function deniedAgain(notice: string, decision_id: string | undefined): RelayError {
  const message = `Sluice stopped this request, since the model went on making calls that are denied. ${notice}`;
  return refusal(403, 'denied_repeatedly', message, { decision_id });
}

export const clientLeft = (): RelayError => refusal(499, 'client_left', 'The client closed the connection.');

/** What the log keeps of a failure. A provider's message may quote the prompt or a credential, so it is left out. */
export function describeForLog({ status, code, providerStatus }: Failure): string {
  return `${/^[a-z][a-z_]{0,63}$/.test(code) ? code : 'provider_error'} (HTTP ${providerStatus ?? status})`;
}
