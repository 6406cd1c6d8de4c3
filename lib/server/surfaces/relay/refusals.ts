import type { CallContext } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import { NO_MODEL, refuseModelCall } from '@/lib/server/decision/gateway/model-calls';
import type { Incoming } from '@/lib/server/platform/http/message';
import { toFailure } from './failures';
import { RelayError } from './protocols/failure';

/** The log's entries cannot be erased, so of a path it gets the words and nothing that may be an id or a name. */
export function describeRoute(method: string, path: string): string {
  const segments = path.split('/').filter(Boolean).slice(0, 4);
  const isWord = (segment: string, at: number): boolean => at < 2 && /^(v1(?:beta1?)?|[a-z_]{1,32})$/.test(segment);
  return `${method} /${segments.map((segment, at) => (isWord(segment, at) ? segment : '…')).join('/')}`;
}

function claimsOf(request: Incoming): CallContext {
  try {
    return contextOf(request);
  } catch {
    // A header is what was refused.
    return {};
  }
}

/** Logs why a request was refused before it could be judged, and throws what the client is told. */
export async function refuseOnRecord(
  agent: Agent,
  request: Incoming,
  { route, scope = 'model:chat' }: { route: string; scope?: string },
  error: unknown,
): Promise<never> {
  if (!(error instanceof RelayError || error instanceof ApiError)) throw error;
  const failure = toFailure(agent.runtime, error);
  if (failure.status >= 429) throw error;
  const call = { ...claimsOf(request), model: NO_MODEL, scope };
  const { decision_id } = await refuseModelCall(agent, call, `${route} got ${failure.code}: ${failure.message}`);
  throw new RelayError({ ...failure, fields: { ...failure.fields, decision_id } });
}
