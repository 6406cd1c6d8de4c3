import { type CallContext, callContextSchema } from '@/lib/contracts/decisions';
import { invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Incoming } from '@/lib/server/platform/http/message';
import { agentSessionOf } from './agent-session';

const HEADERS = Object.keys(callContextSchema.shape)
  .filter((field) => field !== 'call_id' && field !== 'model')
  .map((field) => [field as keyof CallContext, `x-sluice-${field.replaceAll('_', '-')}`] as const);

/** Who is calling, for protocols whose bodies have no room for it: `run_id` comes from `x-sluice-run-id`, and so on. */
export function contextOf(request: Pick<Incoming, 'header'>): CallContext {
  const context: CallContext = {};
  const session: CallContext | undefined = agentSessionOf(request);
  for (const [field, header] of HEADERS) {
    const value = request.header(header) || session?.[field];
    if (!value) continue;
    if (value.length > LIMITS.idLength) throw invalidField(header, `must be at most ${LIMITS.idLength} characters`);
    context[field] = value;
  }
  return context;
}

/** Whether text from a model or a request can be a name or an id in the log. */
export function isLoggable(text: string): boolean {
  return text !== '' && text.length <= LIMITS.idLength && text.isWellFormed() && !text.includes('\0');
}

export function loggable(text: string): string {
  return isLoggable(text) ? text : text.slice(0, LIMITS.idLength).toWellFormed().replaceAll('\0', '') || 'unnamed';
}
