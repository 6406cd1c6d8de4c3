import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  SERVER_INFO_META_KEY,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { callContextSchema } from '@/lib/contracts/decisions';
import { tracing } from '@/lib/server/platform/telemetry/spans';
import { type Features, featuresOf } from '../upstream/features';
import type { Proxy } from './proxy';

const CONTEXT_KEY = 'sluice/context';

/** The connection's ids, overruled by those that the request carries in `_meta`. */
export function withClaimedContext(proxy: Proxy, { mcpReq }: ServerContext): Proxy {
  const claimed = mcpReq._meta?.[CONTEXT_KEY];
  if (claimed === undefined) return proxy;
  const parsed = callContextSchema.safeParse(claimed);
  if (parsed.success) return { ...proxy, context: { ...proxy.context, ...parsed.data } };
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `_meta["${CONTEXT_KEY}"] must be an object of ids, such as {"run_id": "run_1"}.`,
  );
}

/** What a 2026-07-28 client says, in each request, that it can be asked. */
export function featuresIn(envelope: object | undefined): Features {
  return featuresOf((envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY]);
}

/** Rules never see `_meta`, so nothing of it but the trace context goes on to a server. */
export function forwardedMeta({ mcpReq }: ServerContext): { _meta?: Record<string, unknown> } {
  const { traceparent, tracestate } = tracing.spans?.carrier() ?? mcpReq._meta ?? {};
  return typeof traceparent === 'string'
    ? { _meta: { traceparent, ...(typeof tracestate === 'string' && { tracestate }) } }
    : {};
}

/** A result without the server's claims about itself and about caching: every use has to come through the firewall. */
export function forwardedResult(result: Result): Result {
  const forwarded = { ...result };
  delete forwarded.ttlMs;
  delete forwarded.cacheScope;
  if (!result._meta) return forwarded;
  const meta = Object.entries(result._meta).filter(
    ([key]) => key !== SERVER_INFO_META_KEY && !key.startsWith('sluice/'),
  );
  return { ...forwarded, _meta: meta.length > 0 ? Object.fromEntries(meta) : undefined };
}
