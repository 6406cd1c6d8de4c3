import { BlockedAddressError } from './address-policy';

const UNKNOWN_AUTHORITY = 'Its certificate is from an unknown authority. If that is your own, set NODE_EXTRA_CA_CERTS.';

const SENTENCES: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused.',
  ECONNRESET: 'The connection was reset.',
  ENOTFOUND: 'The host name does not resolve.',
  EAI_AGAIN: 'The host name could not be resolved.',
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_AUTHORITY,
  DEPTH_ZERO_SELF_SIGNED_CERT: UNKNOWN_AUTHORITY,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_AUTHORITY,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_AUTHORITY,
  UND_ERR_CONNECT_TIMEOUT: 'The connection timed out.',
  UND_ERR_HEADERS_TIMEOUT: 'No answer came in time.',
  UND_ERR_BODY_TIMEOUT: 'The answer stalled.',
  UND_ERR_SOCKET: 'The connection closed before the answer was complete.',
};

/** Why an outgoing request failed, in a sentence. Fetch hides the reason in `cause`. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof BlockedAddressError) return error.message;
  if (error.name === 'TimeoutError') return 'No answer came in time.';
  const [, status] = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(error.message) ?? [];
  if (status) return `The proxy answered HTTP ${status}.`;
  const sentence = SENTENCES[String((error as NodeJS.ErrnoException).code)];
  return sentence ?? (error.cause instanceof Error ? describeFailure(error.cause) : error.message);
}
