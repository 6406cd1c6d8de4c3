import type { Decision, EvaluateRequest, ResultRequest } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import { DAY_MS } from '@/lib/engine/model/units';
import { isObject } from '@/lib/engine/values/json-path';
import { confirmApproval } from '@/lib/server/decision/approvals/agent-side';
import { adviseOn, takeTypedReply } from '@/lib/server/decision/approvals/typed-reply';
import { carryoverKey, readCarryovers, writeCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { evaluate } from '@/lib/server/decision/gateway/evaluate';
import { resolveHold } from '@/lib/server/decision/gateway/hold';
import { recordUntrusted, reportResult } from '@/lib/server/decision/gateway/results';
import { holdMsOf, waitForReviewer, waitingFor } from '@/lib/server/decision/gateway/wait';
import { perform } from '@/lib/server/decision/work';
import { consoleUrl } from '@/lib/server/insight/notifications/console-url';
import type { Incoming } from '@/lib/server/platform/http/message';
import { sizeOf } from '@/lib/server/platform/threads/packed';
import type { CodingAgent, HookAnswer } from './coding-agent';
import { carryoverOfInput } from './works';

/** Within the ten minutes that a hook is given, past which most agents run the tool. */
const LONGEST_WAIT_MS = 540_000;

const judge = (agent: Agent, call: EvaluateRequest, asksUser = true): Promise<Decision> =>
  evaluate(agent, call, { surface: 'api', redeem: true, cannotPoll: true, prompts: asksUser || undefined });

/** Where the decision, or the approval that the user is being asked about, waits for the tool's result. */
const carryoverOf = async (agent: Agent, call: EvaluateRequest): Promise<string> =>
  call.call_id === undefined
    ? perform(agent, carryoverOfInput, { key: agent.key, call }, sizeOf(call.arguments))
    : carryoverKey(agent, 'hook', call.run_id ?? '', call.call_id);

const awaitResult = async (agent: Agent, call: EvaluateRequest, value: string): Promise<void> =>
  writeCarryovers(agent, [{ key: await carryoverOf(agent, call), value, expiresAt: Date.now() + DAY_MS }]);

/** The user is asked only about what the reviewer does not release. */
async function judgeWithReviewer(agent: Agent, request: Incoming, call: EvaluateRequest): Promise<Decision> {
  const decision = await judge(agent, call);
  if (!decision.approval || decision.approval.independent) return decision;
  const { state } = await waitForReviewer(agent, decision.approval.id, request.signal);
  return state === 'approved' || state === 'rejected' ? judge(agent, call) : decision;
}

export async function beforeToolUse(
  agent: Agent,
  request: Incoming,
  call: EvaluateRequest,
  { asksUser }: CodingAgent,
): Promise<HookAnswer> {
  // It is a message to Sluice, so it never runs.
  const replied = await takeTypedReply(agent, isObject(call.arguments) && call.arguments.command);
  if (replied) return { action: 'deny', reason: replied };
  const waiting = waitingFor(agent, request, Math.min(holdMsOf(agent, request), LONGEST_WAIT_MS));
  const first = asksUser ? await judgeWithReviewer(agent, request, call) : await judge(agent, call, false);
  const { judged: decision, unapproved } = await resolveHold(first, {
    ...waiting,
    approvalOf: ({ approval }) => (approval?.independent || !asksUser ? approval?.id : undefined),
    redeem: (approval_id) => judge(agent, { ...call, approval_id }, asksUser),
  });
  if (unapproved) {
    const page = `/firewall/approvals?approval=${unapproved.id}`;
    const link = consoleUrl(agent.runtime.env.publicUrl, agent.workspaceId, page);
    const advice = adviseOn(unapproved, link, 'run this shell command, which Sluice takes');
    return { action: 'deny', reason: `Sluice did not run this call. ${decision.reason} ${advice}` };
  }

  const { allowed, approval, reason } = decision;
  if (!allowed && !approval) return { action: 'deny', reason: `Sluice blocked this call. ${reason}` };
  // The result comes with the input that ran.
  await awaitResult(
    agent,
    { ...call, arguments: decision.arguments ?? call.arguments },
    approval?.id ?? decision.decision_id,
  );
  if (approval) {
    const labels = decision.matches
      .filter(({ verdict }) => verdict === 'pending_approval')
      .map(({ label, detail }) => (detail ? `${label}. ${detail}` : `${label}.`));
    return {
      action: 'ask',
      reason: `Sluice asks you to confirm this call: ${labels.join(' ')}`,
      arguments: decision.arguments,
    };
  }
  return { action: 'proceed', arguments: decision.arguments };
}

/** The tool has run, so what the gateway declines to record about it changes nothing. */
function ignoreRefusal(error: unknown): undefined {
  if (error instanceof ApiError && [403, 404, 409, 422].includes(error.status)) return undefined;
  throw error;
}

/**
 * Logs a call that no decision has let through, now that it has run. It counts, and permits no other.
 * If the user was asked, the result means that they said yes, whatever an approver or a rule has said since.
 */
async function recordAsRun(agent: Agent, call: EvaluateRequest, approval_id?: string): Promise<string> {
  if (approval_id) await confirmApproval(agent, approval_id, { prompted: true }).catch(ignoreRefusal);
  const { decision_id } = await evaluate(
    agent,
    { ...call, approval_id },
    { surface: 'api', prompts: true, hasRun: true },
  );
  await awaitResult(agent, call, decision_id);
  return decision_id;
}

async function decisionOf(agent: Agent, call: EvaluateRequest): Promise<string | undefined> {
  const [remembered] = await readCarryovers(agent, [await carryoverOf(agent, call)]);
  if (remembered?.startsWith('dec_')) return remembered;
  // With no id, a call whose input was rewritten cannot be told from one that was never seen.
  return (remembered ?? call.call_id) ? recordAsRun(agent, call, remembered) : undefined;
}

export async function afterToolUse(
  agent: Agent,
  call: EvaluateRequest,
  result: Omit<ResultRequest, 'decision_id'>,
): Promise<void> {
  const decision_id = await decisionOf(agent, call);
  const reported = decision_id && (await reportResult(agent, { decision_id, ...result }).catch(ignoreRefusal));
  const { arguments: _input, ...context } = call;
  if (!reported) await recordUntrusted(agent, { ...context, output: result.output ?? result.error });
}
