import type { Decision } from '@/lib/contracts/decisions';
import { adviseOn } from '@/lib/server/decision/approvals/typed-reply';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { loggable } from '@/lib/server/decision/gateway/context';
import { evaluateModelsCall } from '@/lib/server/decision/gateway/evaluate';
import { isOpen, type Resolved, resolveHolds } from '@/lib/server/decision/gateway/hold';
import { recordUntrusted, reportResult } from '@/lib/server/decision/gateway/results';
import { holdSecondsOf, waitingFor } from '@/lib/server/decision/gateway/wait';
import { consoleUrl } from '@/lib/server/insight/notifications/console-url';
import type { Incoming } from '@/lib/server/platform/http/message';
import { newId } from '@/lib/server/platform/ids';
import type { Conversation, Turn } from './conversation';
import type { Scan, ScanAnswer } from './scan';

/** Within the ten minutes after which the providers' SDKs give up. */
const LONGEST_WAIT_SECONDS = 540;
const NOT_DELIVERED = 'It did not run, since LiteLLM was told to withhold the whole reply.';

/** LiteLLM shows no request that holds only tool results, so the model may have read anything. */
async function unseenTurn({ agent, caller }: Conversation, { model }: Scan): Promise<Turn> {
  const run_id = caller.run_id ?? newId('litellm');
  await recordUntrusted(agent, { ...caller, run_id, tool_name: 'unknown', output: undefined, truncated: true });
  return { run_id, opening: run_id, model: model ? loggable(model) : undefined };
}

/** Why a call cannot go to the client as the model wrote it. */
function objectionTo({ runtime, workspaceId }: Agent, { judged, unapproved }: Resolved<Decision>): string | undefined {
  if (unapproved) {
    const link = consoleUrl(runtime.env.publicUrl, workspaceId, `/firewall/approvals?approval=${unapproved.id}`);
    return `${judged.reason} ${adviseOn(unapproved, link, 'send this as a user message')}`;
  }
  if (!judged.allowed) return judged.reason;
  return judged.arguments && `${judged.reason} Its arguments had to change, which LiteLLM's guardrail API cannot do.`;
}

export async function judgeReply(conversation: Conversation, scan: Scan, request: Incoming): Promise<ScanAnswer> {
  const { agent, caller } = conversation;
  const { calls } = scan;
  if (calls.length === 0) return { action: 'NONE' };
  const turn = (await conversation.turn()) ?? (await unseenTurn(conversation, scan));
  const judge = (at: number, approval_id?: string): Promise<Decision> => {
    const call = { ...caller, run_id: turn.run_id, model: turn.model, tool_name: '', ...calls[at], approval_id };
    return evaluateModelsCall(agent, call, { surface: 'response', redeem: true, cannotPoll: true });
  };

  const first = await Promise.all(calls.map((_, at) => judge(at)));
  // No approval could save a reply that another of its calls has doomed.
  const isDoomed = first.some((decision) => !decision.approval && objectionTo(agent, { judged: decision }));
  const waitSeconds = isDoomed ? 0 : Math.min(holdSecondsOf(agent.key, Infinity), LONGEST_WAIT_SECONDS);
  const resolved = await resolveHolds(first, {
    ...waitingFor(agent, request, waitSeconds * 1000),
    approvalOf: ({ approval }) => approval?.id,
    redeem: (id, at) => judge(at, id),
  });

  const objections = resolved.flatMap((call, at) => {
    const objection = objectionTo(agent, call);
    return objection ? `Sluice blocked the call to ${calls[at]?.tool_name}. ${objection}` : [];
  });
  const isWaiting = resolved.some(({ unapproved }) => isOpen(unapproved));
  await (isWaiting ? conversation.keepHeldRun(turn) : conversation.forgetHeldRun(turn));
  if (objections.length === 0) {
    await conversation.keepDeliveries(
      turn,
      resolved.map(({ judged }, at) => [calls[at]?.call_id ?? '', judged.decision_id]),
    );
    return { action: 'NONE' };
  }
  const letThrough = resolved.filter(({ judged }) => judged.allowed);
  await Promise.all(
    letThrough.map(({ judged: { decision_id } }) => reportResult(agent, { decision_id, error: NOT_DELIVERED })),
  );
  return { action: 'BLOCKED', blocked_reason: objections.join('\n') };
}
