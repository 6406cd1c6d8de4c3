import { z } from 'zod';
import { batchOf, decisionEndpoints } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { validate } from '@/lib/contracts/validate';
import { jsonReply } from '../http/message';
import { parseJson } from '../http/read-json';
import { agentRoute, directRoute, type Route } from '../http/route';
import { evaluateRead } from './evaluate';
import { hashJson } from './hash-json';
import { readIdempotency } from './idempotency';
import { readCall, readCallOrFlaw } from './read-call';
import { recordMessage, reportResult } from './results';

/** Each call is checked by itself, so that one bad call fails no other. */
const looseBatchSchema = batchOf(z.unknown());

export const gatewayRoutes: Route[] = [
  directRoute(decisionEndpoints.evaluate, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.bodyBytes);
    const body = parseJson(bytes);
    const call = readCall(body);
    const idempotency = readIdempotency(agent, request, () => hashJson(body))?.(0);
    return jsonReply(await evaluateRead(agent, call, { surface: 'api', idempotency, chars: bytes.length }));
  }),

  directRoute(decisionEndpoints.batch, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.bodyBytes);
    const calls = validate(looseBatchSchema, parseJson(bytes)).calls.map(readCallOrFlaw);
    const idempotencyOf = readIdempotency(agent, request, () => hashJson(calls));
    const chars = Math.ceil(bytes.length / calls.length);
    // All or none: a refused batch must not leave some of its calls counted.
    const refusal = agent.ledger.refusalOf(calls.length, chars * calls.length);
    if (refusal) throw refusal;
    const decisions = calls.map((call, index) =>
      evaluateRead(agent, call, { surface: 'api', idempotency: idempotencyOf?.(index), chars }),
    );
    return jsonReply({ decisions: await Promise.all(decisions) });
  }),

  agentRoute(decisionEndpoints.result, ({ agent, body }) => reportResult(agent, body)),
  agentRoute(decisionEndpoints.message, ({ agent, body }) => recordMessage(agent, body)),
];
