import { ApiError } from '@/lib/contracts/errors';
import type { Incoming } from '@/lib/server/platform/http/message';
import { describeFailure } from '@/lib/server/platform/outbound/describe-failure';
import { DIALECTS } from './dialects';
import { clientLeft } from './failures';
import type { Rejection } from './protocols/dialect';
import { RelayError, reportedError } from './protocols/failure';
import { brokenReply } from './protocols/read-stream';
import type { Upstream } from './providers/routing';

const TIMEOUT = /^UND_ERR_(?:HEADERS|BODY)_TIMEOUT$/;
const NEVER_SENT = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|BlockedAddressError)$/;
const RETRIED_STATUSES = [408, 409, 429];

export function transportFailure({ name }: Upstream, error: unknown, from: Incoming | undefined): RelayError {
  if (error instanceof RelayError) return error;
  if (from?.signal.aborted) return clientLeft();
  if (error instanceof ApiError)
    return brokenReply(`The provider "${name}" sent a compressed reply that cannot be read. ${error.message}`);
  const cause = (error as NodeJS.ErrnoException).code ?? (error as Error).name;
  const message = `The provider "${name}" failed. ${describeFailure(error)}`;
  if (TIMEOUT.test(cause)) return new RelayError({ status: 504, code: 'provider_timeout', message, retry: true });
  return new RelayError({
    status: 502,
    code: 'provider_unreachable',
    message,
    retry: true,
    free: NEVER_SENT.test(cause),
  });
}

/** `headers` are those that the client should see. */
export function statusFailure(
  { name, protocol }: Upstream,
  rejection: Rejection,
  headers: Record<string, string>,
): RelayError {
  const { status } = rejection;
  const { isAboutKey, error = rejection.error } = DIALECTS[protocol].readRejection?.(rejection) ?? {};
  const base = { providerStatus: status, free: true, headers };
  // Passed on, it would say that the agent's own key is wrong, and its message quotes part of the provider's.
  if (status === 401 || isAboutKey) {
    const message = `The provider "${name}" refused its API key. An admin can replace it under Providers.`;
    return new RelayError({ ...base, status: 502, code: 'provider_credentials', message, retry: false });
  }
  if (status < 400) {
    const message = `The provider "${name}" answered with a redirect, which is not followed. Check its base URL.`;
    return new RelayError({ ...base, status: 502, code: 'provider_redirect', message, retry: false });
  }
  const { failure } = reportedError(error, `The provider "${name}" answered with status ${status}.`);
  return new RelayError({ ...failure, ...base, status, retry: status >= 500 || RETRIED_STATUSES.includes(status) });
}
