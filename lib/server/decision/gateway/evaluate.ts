import type { Decision, EvaluateRequest } from '@/lib/contracts/decisions';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { aside } from '@/lib/server/decision/work';
import { withExactIntegers } from '@/lib/server/platform/exact-json';
import { LARGE, sizeOf, unpack } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';
import { judge } from './judge';
import type { JudgeOptions } from './judging';
import { fitToPost, type ReadCall, readCallOrFlaw, readLargeCall, readModelsCall } from './read-call';
import { signReceipt } from './receipts';
import { inTurn } from './turns';
import { afterUnread } from './unread';

type EvaluateOptions = Pick<
  JudgeOptions,
  'surface' | 'redeem' | 'prompts' | 'cannotPoll' | 'hasRun' | 'unreviewed' | 'idempotency' | 'chars'
>;

async function judgeRead(agent: Agent, { call, flaw, exact }: ReadCall, options: EvaluateOptions): Promise<Decision> {
  const judged = await judge(agent, call, flaw ? { ...options, flaw } : options);
  let { decision } = judged;
  if (exact && decision.arguments)
    decision = { ...decision, arguments: withExactIntegers(unpack(exact), decision.arguments) as JsonObject };
  return call.receipt ? { ...decision, receipt: await signReceipt(agent, judged) } : decision;
}

export function evaluateRead(agent: Agent, read: ReadCall, options: EvaluateOptions): Promise<Decision> {
  return afterUnread(agent, () => judgeRead(agent, read, options));
}

function evaluateSent(
  agent: Agent,
  call: EvaluateRequest,
  isModels: boolean,
  options: EvaluateOptions,
): Promise<Decision> {
  const size = sizeOf(call.arguments);
  if (size < LARGE) return evaluateRead(agent, isModels ? readModelsCall(call) : readCallOrFlaw(call), options);
  const input = { call: { ...call, arguments: fitToPost(call.arguments) }, isModels };
  return afterUnread(agent, () =>
    inTurn(agent, call.run_id, size, async (inItsTurn) =>
      judgeRead(inItsTurn, await aside(agent, readLargeCall, input, { size }), options),
    ),
  );
}

/** Judges a tool call and resolves once the decision is durable. A malformed call is denied, never thrown. */
export function evaluate(agent: Agent, call: EvaluateRequest, options: EvaluateOptions): Promise<Decision> {
  return evaluateSent(agent, call, false, options);
}

/** The same for a call from a model's reply. */
export function evaluateModelsCall(agent: Agent, call: EvaluateRequest, options: EvaluateOptions): Promise<Decision> {
  return evaluateSent(agent, call, true, options);
}
