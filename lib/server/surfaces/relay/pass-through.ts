import { ApiError, invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import { writeJson } from '@/lib/server/platform/exact-json';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { admit } from './admission';
import { ModelCall } from './model-call';
import { currentUpstream, estimateInputTokens, parseRequest, routeModel } from './model-request';
import type { Dialect, PlainRoute } from './protocols/dialect';
import { isObject, type Json, parseObject } from './protocols/json';
import type { Usage } from './protocols/usage';
import type { UpstreamRequest } from './provider-request';
import type { ModelRoute } from './providers/routing';
import { refuseOnRecord } from './refusals';
import { callProvider, readAll } from './upstream';

interface PlainRequest {
  fields: Json;
  /** What is sent, given the fields as the route has left them. */
  content(fields: Json): Promise<Pick<UpstreamRequest, 'body' | 'contentType'>>;
  inputTokens: number;
}

const FREE = { source: 'list', usd: () => 0, covers: () => true } as const;
/** Compressed speech at 16 kB a second, and some 30 tokens a second. */
const AUDIO_BYTES_PER_TOKEN = 500;

async function readForm(bytes: Buffer, contentType: string): Promise<PlainRequest> {
  const form = await new Response(bytes as BodyInit, { headers: { 'content-type': contentType } })
    .formData()
    .catch(() => {
      throw new ApiError('invalid_request', 'body: is not valid multipart/form-data.');
    });
  const [model, ...others] = form.getAll('model');
  if (others.length > 0) throw invalidField('model', 'must be given once');
  return {
    fields: { model },
    async content(fields) {
      if (fields.model === model) return { body: bytes, contentType };
      form.set('model', String(fields.model));
      const rebuilt = new Response(form);
      return { contentType: rebuilt.headers.get('content-type') ?? '', body: Buffer.from(await rebuilt.arrayBuffer()) };
    },
    inputTokens: Math.ceil(bytes.length / AUDIO_BYTES_PER_TOKEN),
  };
}

async function readRequest(request: Incoming): Promise<PlainRequest> {
  const bytes = await request.bytes(LIMITS.relayRequestBytes);
  const contentType = request.header('content-type') ?? '';
  if (contentType.startsWith('multipart/')) return readForm(bytes, contentType);
  const text = bytes.toString();
  return {
    fields: parseRequest(text),
    // Written again, so that the provider cannot read another model from a repeated key.
    content: (fields) => Promise.resolve({ body: writeJson(fields) }),
    inputTokens: estimateInputTokens(text),
  };
}

function usageOf({ tokensOf }: PlainRoute, reply: Buffer): Usage | undefined {
  // The usage is last, and parsing megabytes of vectors to reach it would hold up every other request.
  const text = reply
    .subarray(Math.max(0, reply.lastIndexOf('"usage"')))
    .subarray(0, 2000)
    .toString();
  const counts = /^"usage"\s*:\s*(\{(?:[^{}]|\{[^{}]*\})*\})/.exec(text)?.[1];
  const usage = counts && parseObject(counts);
  return tokensOf && isObject(usage) ? { tokens: tokensOf(usage) } : undefined;
}

async function* settledAtEnd(
  chunks: AsyncIterable<Buffer>,
  call: ModelCall,
  plain: PlainRoute,
): AsyncGenerator<Buffer> {
  let last: Buffer = Buffer.alloc(0);
  let failed = false;
  try {
    for await (const chunk of chunks) yield (last = chunk);
  } catch (error) {
    failed = true;
    throw await call.fail(error);
  } finally {
    if (!failed) await call.settle({ usage: usageOf(plain, last) });
  }
}

/** Reads the request and finds its provider. Nothing has been logged or sent yet. */
async function open(
  agent: Agent,
  request: Incoming,
  dialect: Dialect,
  plain: PlainRoute,
  params: Record<string, string>,
): Promise<{ route: ModelRoute; call: ModelCall; sent: UpstreamRequest }> {
  const context = contextOf(request);
  const { fields, inputTokens, content } = await readRequest(request);
  const target = plain.target({ params, query: request.query, body: fields });
  const { model = plain.defaultModel, path, query, body = fields } = target;
  const route = await routeModel(agent, dialect, model);
  const call = new ModelCall(agent, {
    route: plain.free ? { ...route, price: FREE } : route,
    context,
    scope: plain.scope ?? 'model:chat',
    turn: false,
    estimate: plain.estimate?.(fields, inputTokens) ?? { tokens: { input_tokens: inputTokens, output_tokens: 0 } },
  });
  return { route, call, sent: { ...(await content(body)), path, query, model: route.model, from: request } };
}

export async function passThrough(
  agent: Agent,
  request: Incoming,
  dialect: Dialect,
  plain: PlainRoute,
  params: Record<string, string>,
): Promise<Reply> {
  const { route, call, sent } = await open(agent, request, dialect, plain, params).catch((error: unknown) =>
    refuseOnRecord(agent, request, { route: `POST ${plain.path}`, scope: plain.scope }, error),
  );
  await admit(agent, request, call);

  try {
    const { contentType, headers, chunks } = await callProvider(
      agent.runtime,
      await currentUpstream(agent, dialect, route),
      sent,
    );
    // The reply comes from the console's origin, so a browser must never render it as a page.
    const safety = { 'content-security-policy': 'sandbox', 'x-content-type-options': 'nosniff' };
    const head = {
      status: 200,
      headers: { ...headers, ...safety, 'content-type': contentType || 'application/octet-stream' },
    };
    if (!contentType.includes('json')) return { ...head, body: settledAtEnd(chunks, call, plain) };
    const body = await readAll(chunks);
    await call.settle({ usage: usageOf(plain, body) });
    return { ...head, body };
  } catch (error) {
    throw await call.fail(error);
  }
}
