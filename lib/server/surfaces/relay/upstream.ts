import type { Dispatcher } from 'undici';
import { LIMITS } from '@/lib/contracts/limits';
import type { Runtime } from '@/lib/server/decision/runtime';
import { inflate, isCompressed } from '@/lib/server/platform/http/content-encoding';
import { outboundDispatcher } from '@/lib/server/platform/outbound/dispatcher';
import { DIALECTS } from './dialects';
import { errorIn } from './protocols/failure';
import { parseValue } from './protocols/json';
import { statusFailure, transportFailure } from './provider-failures';
import { KeyFilter, withoutKey } from './provider-key';
import { outgoingFor, type UpstreamRequest } from './provider-request';
import type { Upstream } from './providers/routing';
import { Receiver } from './receiver';

export interface UpstreamReply {
  contentType: string;
  /** Those that the client should see. */
  headers: Record<string, string>;
  /** Inflated, and as server-sent events if it is a stream. */
  chunks: AsyncIterable<Buffer>;
}

const PASSED_HEADER =
  /^(?:(?:x-|apim-)?request-id|retry-after(?:-ms)?|x-should-retry|(?:x|anthropic)-ratelimit-.+|x-codex-.+|x-reasoning-included|openai-(?:model|organization|project)|anthropic-(?:organization|workspace)-id|x-amzn-(?:requestid|bedrock-.+))$/;
/** A shorter value of an extra header, such as `1` or `prod`, is in many a message by chance. */
const SHORTEST_MASKED_HEADER = 8;

export async function readAll(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Buffer> {
  const all: Buffer[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

function passedHeaders(headers: Dispatcher.ResponseData['headers']): Record<string, string> {
  const passed: Record<string, string> = {};
  for (const name in headers) if (PASSED_HEADER.test(name)) passed[name] = String(headers[name]);
  return passed;
}

/**
 * It must not be declared inside `callProvider`: each declaration of a generator makes a prototype, which keeps all of
 * its request in memory until a full collection.
 */
async function* withoutSecrets(
  chunks: AsyncIterable<Buffer>,
  secrets: string[],
  receiver: Receiver,
  failureOf: (error: unknown) => unknown,
): AsyncGenerator<Buffer> {
  const filters = secrets.map((secret) => new KeyFilter(secret));
  try {
    for await (const chunk of chunks) yield filters.reduce((rest, filter) => filter.push(rest), chunk);
    if (filters.every(({ rest }) => rest.length === 0)) return;
    yield filters.reduce((rest, filter) => Buffer.concat([filter.push(rest), filter.rest]), Buffer.alloc(0));
  } catch (error) {
    throw failureOf(error);
  } finally {
    receiver.discardRest();
  }
}

/** Sends one request to a provider. Any failure, now or while the body is read, is a RelayError. */
export async function callProvider(
  runtime: Runtime,
  upstream: Upstream,
  request: UpstreamRequest,
): Promise<UpstreamReply> {
  const { from, timeoutMs = upstream.timeout_seconds * 1000 } = request;
  const { outgoing, secrets } = await outgoingFor(upstream, request);
  const { origin, path, query, method, body } = outgoing;
  const receiver = new Receiver(request);
  outboundDispatcher(runtime).dispatch(
    {
      origin,
      path: path + (query && `?${query}`),
      method,
      headers: outgoing.headers,
      body,
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    },
    receiver,
  );
  const { statusCode: status, headers } = await receiver.head.catch((error: unknown) => {
    throw transportFailure(upstream, error, from);
  });
  const header = (name: string): string => String(headers[name] ?? '');

  const encoding = header('content-encoding');
  const bytes = isCompressed(encoding) ? inflate(receiver, encoding, LIMITS.relayReplyBytes) : receiver;
  const events = DIALECTS[upstream.protocol].unframe?.(bytes, header('content-type'));
  const chunks = withoutSecrets(events ?? bytes, secrets, receiver, (error) => transportFailure(upstream, error, from));

  const passed = passedHeaders(headers);
  if (status < 300)
    return { contentType: events ? 'text/event-stream' : header('content-type'), headers: passed, chunks };
  const error = errorIn(parseValue((await readAll(chunks)).toString()));
  const extras = Object.values(upstream.extraHeaders).filter(({ length }) => length >= SHORTEST_MASKED_HEADER);
  throw [...secrets, ...extras].reduce<unknown>(withoutKey, statusFailure(upstream, { status, error, header }, passed));
}
