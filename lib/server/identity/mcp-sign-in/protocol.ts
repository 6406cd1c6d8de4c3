import { LRUCache } from 'lru-cache';
import { ApiError } from '@/lib/contracts/errors';
import { CONSENT_PAGE, MCP_SCOPE } from '@/lib/contracts/mcp-sign-in';
import type { Runtime } from '@/lib/server/decision/runtime';
import { clientAddress } from '@/lib/server/identity/auth/client-address';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { callProvider } from './call-provider';
import { fetchClientDocument, isDocumentId } from './client-documents';
import { MAX_METADATA_BYTES } from './clients';
import { REQUEST_SECONDS } from './provider';
import { recordsOf } from './records';

/** A whole office may share one address. */
const MAX_REQUESTS_AN_ADDRESS = 1000;
/** The rest belongs to OpenID Connect, or could send a browser back without the consent page. */
const UNDERSTOOD = /^(client_id|redirect_uri|response_type|state|code_challenge|code_challenge_method|resource)$/;

const recentRequests = new LRUCache<string, number>({ max: 10_000, ttl: REQUEST_SECONDS * 1000, noUpdateTTL: true });

/** Each request costs a row, and perhaps a fetch, before anyone has signed in. */
function countRequest({ env }: Runtime, request: Incoming): void {
  const address = clientAddress(request, env.trustedProxies);
  const count = (recentRequests.get(address) ?? 0) + 1;
  if (count > MAX_REQUESTS_AN_ADDRESS)
    throw new ApiError('rate_limited', `Too many began at your address. Wait ${REQUEST_SECONDS / 60} minutes.`);
  recentRequests.set(address, count);
}

function errorPage(status: number, cause: unknown): Reply {
  return {
    status,
    headers: { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' },
    body: `Sluice could not sign this MCP client in. Start again from the client.\n\nCause: ${String(cause)}\n`,
  };
}

async function keepDocument(runtime: Runtime, id: string): Promise<void> {
  const warn = (err: unknown): void => runtime.logger.warn({ err }, 'an MCP client’s document could not be fetched');
  await recordsOf(runtime, 'Client').upsert(id, await fetchClientDocument(runtime, id, warn), REQUEST_SECONDS);
}

export async function authorize(runtime: Runtime, request: Incoming): Promise<Reply> {
  const params = new URLSearchParams([...request.query].filter(([name]) => UNDERSTOOD.test(name)));
  params.set('scope', MCP_SCOPE);
  const clientId = params.get('client_id') ?? '';
  if (params.getAll('resource').length > 1) return errorPage(400, 'a token is for one resource');
  try {
    countRequest(runtime, request);
    if (isDocumentId(clientId)) await keepDocument(runtime, clientId);
  } catch (error) {
    if (error instanceof ApiError) return errorPage(error.status, error.message);
    throw error;
  }
  const reply = await callProvider(runtime, request, params);
  const { location } = reply.headers;
  if (typeof location !== 'string') return errorPage(reply.status, reply.body);
  if (location.startsWith(CONSENT_PAGE)) return reply;
  // Anybody can register an address, so sending an error there would make this an open redirect.
  return errorPage(400, new URL(location).searchParams.get('error_description'));
}

export async function resume(runtime: Runtime, request: Incoming): Promise<Reply> {
  const reply = await callProvider(runtime, request, new URLSearchParams());
  return reply.headers.location ? reply : errorPage(reply.status, reply.body);
}

export async function serveTokenForm(runtime: Runtime, request: Incoming): Promise<Reply> {
  const params = new URLSearchParams((await request.bytes(MAX_METADATA_BYTES)).toString());
  // There is one scope, whichever a client believes that it has.
  params.delete('scope');
  return callProvider(runtime, request, params);
}
