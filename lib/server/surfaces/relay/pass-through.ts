import { LIMITS } from '@/lib/contracts/limits';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { admit } from './admission';
import { ModelCall } from './model-call';
import { readPlain } from './plain-request';
import type { Dialect, PlainRoute } from './protocols/dialect';
import { isObject, parseObject } from './protocols/json';
import type { Usage } from './protocols/usage';
import type { UpstreamRequest } from './provider-request';
import type { ModelRoute } from './providers/routing';
import { currentUpstream, routeModel } from './route-model';
import { refuseOnRecord } from './refusals';
import { callProvider, readAll } from './upstream';

const FREE = { source: 'list', usd: () => 0, covers: () => true } as const;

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
  const { model, estimate, ...sent } = await readPlain(agent, plain, {
    bytes: await request.bytes(LIMITS.relayRequestBytes),
    contentType: request.header('content-type') ?? '',
    params,
    query: request.query.toString(),
  });
  const route = await routeModel(agent, dialect, model);
  const call = new ModelCall(agent, {
    route: plain.free ? { ...route, price: FREE } : route,
    context,
    scope: plain.scope ?? 'model:chat',
    turn: false,
    estimate,
  });
  return { route, call, sent: { ...sent, model, from: request } };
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
