import type { Decision, EvaluateRequest } from '@/lib/contracts/decisions';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { withExactIntegers } from '@/lib/server/platform/exact-json';
import { databaseAway } from '@/lib/server/platform/http/to-api-error';
import type { Agent } from './agent';
import { judge, type JudgeOptions } from './judge';
import { type ReadCall, readCallOrFlaw } from './read-call';
import { signReceipt } from './receipts';
import { catchUpOnUnread, hasUnread } from './unread';

type EvaluateOptions = Pick<
  JudgeOptions,
  'surface' | 'redeem' | 'prompts' | 'cannotPoll' | 'hasRun' | 'unreviewed' | 'idempotency' | 'chars'
>;

export async function evaluateRead(
  agent: Agent,
  { call, flaw, exact }: ReadCall,
  options: EvaluateOptions,
): Promise<Decision> {
  if (hasUnread(agent) && !(await catchUpOnUnread(agent))) throw databaseAway();
  const judged = await judge(agent, call, flaw ? { ...options, flaw } : options);
  let { decision } = judged;
  if (exact && decision.arguments)
    decision = { ...decision, arguments: withExactIntegers(exact, decision.arguments) as JsonObject };
  return call.receipt ? { ...decision, receipt: await signReceipt(agent, judged) } : decision;
}

/** Judges a tool call and resolves once the decision is durable. A malformed call is denied, never thrown. */
export function evaluate(agent: Agent, call: EvaluateRequest, options: EvaluateOptions): Promise<Decision> {
  return evaluateRead(agent, readCallOrFlaw(call), options);
}
