import { type Decision, decisionEndpoints } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import { directRoute } from '@/lib/server/decision/gateway/agent-route';
import { evaluateRead } from '@/lib/server/decision/gateway/evaluate';
import { idempotencyFor, idempotencyKeyOf } from '@/lib/server/decision/gateway/idempotency';
import { recordMessage } from '@/lib/server/decision/gateway/results';
import type { Route } from '@/lib/server/decision/route';
import { performOnBody } from '@/lib/server/decision/work';
import { jsonReply } from '@/lib/server/platform/http/message';
import { resultRoute } from './result-route';
import { batchBody, callBody, messageBody } from './works';

export const evaluateRoutes: Route[] = [
  directRoute(decisionEndpoints.evaluate, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.bodyBytes);
    const [chars, idempotencyKey] = [bytes.length, idempotencyKeyOf(request)];
    const { read, hash } = await performOnBody(agent, callBody, { bytes, wantsHash: idempotencyKey !== undefined });
    const idempotency = idempotencyFor(agent, idempotencyKey, hash)?.(0);
    return jsonReply(await evaluateRead(agent, read, { surface: 'api', idempotency, chars }));
  }),

  directRoute(decisionEndpoints.batch, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.bodyBytes);
    const [size, idempotencyKey] = [bytes.length, idempotencyKeyOf(request)];
    const wantsHash = idempotencyKey !== undefined;
    const { read: calls, hash } = await performOnBody(agent, batchBody, { bytes, wantsHash });
    const idempotencyOf = idempotencyFor(agent, idempotencyKey, hash);
    agent.ledger.assertRoom(calls.length, size);
    const chars = Math.floor(size / calls.length);
    const decisions: Promise<Decision>[] = [];
    for (const [index, call] of calls.entries()) {
      decisions.push(evaluateRead(agent, call, { surface: 'api', idempotency: idempotencyOf?.(index), chars }));
      // A redemption may have to fetch an approver's edit first, and the calls after it must not overtake it.
      if (call.call.approval_id) await Promise.all(decisions);
    }
    return jsonReply({ decisions: await Promise.all(decisions) });
  }),

  resultRoute,

  directRoute(decisionEndpoints.message, async (agent, request) => {
    const bytes = await request.bytes(LIMITS.resultBodyBytes);
    return jsonReply(await recordMessage(agent, await performOnBody(agent, messageBody, { bytes })));
  }),
];
