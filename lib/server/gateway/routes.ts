import { z } from 'zod';
import { batchOf, type Decision, decisionEndpoints } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { validate } from '@/lib/contracts/validate';
import { parseExactJson } from '../exact-json';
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
    const body = parseJson(bytes, parseExactJson);
    const call = readCall(body);
    const idempotency = readIdempotency(agent, request, () => hashJson(body))?.(0);
    return jsonReply(await evaluateRead(agent, call, { surface: 'api', idempotency, chars: bytes.length }));
  }),

  directRoute(decisionEndpoints.batch, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.bodyBytes);
    const calls = validate(looseBatchSchema, parseJson(bytes, parseExactJson)).calls.map(readCallOrFlaw);
    const idempotencyOf = readIdempotency(agent, request, () => hashJson(calls));
    agent.ledger.assertRoom(calls.length, bytes.length);
    const chars = Math.floor(bytes.length / calls.length);
    const decisions: Promise<Decision>[] = [];
    for (const [index, call] of calls.entries()) {
      decisions.push(evaluateRead(agent, call, { surface: 'api', idempotency: idempotencyOf?.(index), chars }));
      // A redemption may have to fetch an approver's edit first, and the calls after it must not overtake it.
      if (call.call.approval_id) await Promise.all(decisions);
    }
    return jsonReply({ decisions: await Promise.all(decisions) });
  }),

  agentRoute(decisionEndpoints.result, ({ agent, body }) => reportResult(agent, body)),
  agentRoute(decisionEndpoints.message, ({ agent, body }) => recordMessage(agent, body)),
];
