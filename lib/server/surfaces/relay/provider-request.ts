import type { Incoming } from '@/lib/server/platform/http/message';
import { DIALECTS } from './dialects';
import type { Outgoing } from './protocols/dialect';
import type { Upstream } from './providers/routing';

export interface UpstreamRequest {
  method?: 'GET' | 'POST';
  /** Appended to the base URL. */
  path: string;
  query?: string;
  /** Some providers have it in their paths. */
  model?: string;
  body?: string | Uint8Array;
  contentType?: string;
  /** The agent's request, whose protocol headers are passed on and whose end cancels this one. */
  from?: Incoming;
  /** Cancels a request that no agent made. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

const CREDENTIAL_HEADER = /auth|key|token|secret/;

/** The request as the provider gets it, and the credentials in it, which no reply may repeat. */
export async function outgoingFor(
  upstream: Upstream,
  { method = 'POST', path, query = '', model, body, contentType, from }: UpstreamRequest,
): Promise<{ outgoing: Outgoing; secrets: string[] }> {
  const { apiKey, extraHeaders } = upstream;
  const dialect = DIALECTS[upstream.protocol];
  const headers = Object.assign({}, dialect.defaultHeaders);
  if (body !== undefined) headers['content-type'] = contentType ?? 'application/json';
  for (const name of dialect.forwardedHeaders) {
    const value = from?.header(name);
    if (value) headers[name] = value;
  }
  const outgoing: Outgoing = {
    method,
    origin: upstream.origin,
    path: upstream.basePath + path,
    query: [upstream.query, query].filter(Boolean).join('&'),
    // An admin's choice of organisation or project outranks the agent's.
    headers: Object.assign(headers, extraHeaders),
    body,
    ...dialect.locate?.(upstream, { path, query, model }),
  };
  const own = Object.assign({}, apiKey ? await dialect.credentials(apiKey, outgoing, upstream) : {}, extraHeaders);
  Object.assign(headers, own);
  const secrets = Object.entries(own)
    .filter(([name]) => CREDENTIAL_HEADER.test(name))
    .map(([, value]) => value.replace(/^(?:Bearer|Basic) +/i, ''));
  return { outgoing, secrets: [...new Set(secrets)] };
}
