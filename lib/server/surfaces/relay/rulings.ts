import type { Decision, EvaluateRequest } from '@/lib/contracts/decisions';
import type { Facts } from '@/lib/engine/checks/facts';
import { inspect } from '@/lib/engine/inspect';
import { activeKey, type Agent } from '@/lib/server/decision/gateway/agent';
import { loggable } from '@/lib/server/decision/gateway/context';
import type { RunContext } from '@/lib/server/decision/gateway/feeds';
import { evaluateModelsCall } from '@/lib/server/decision/gateway/evaluate';
import { readModelsCall } from '@/lib/server/decision/gateway/read-call';
import { reportResult } from '@/lib/server/decision/gateway/results';
import type { Outcome, ToolCall } from './protocols/protocol';
import { toolNameOf } from './tool-names';

export interface Ruling {
  decision_id: string;
  /** What the client gets; for a held call, what it gets if it is answered before the approver decides. */
  outcome: Outcome;
  approval?: { id: string; expires_at: string };
  /** The rules whose holds an approver has waived. */
  waived?: string[];
  /** It was removed because it went to another request for the same reply, and so it may have run. */
  taken?: boolean;
}

/** Not JSON, so the engine denies it and the log says why. */
const UNREADABLE = '(cut short or malformed)';

export const blocked = ({ name }: ToolCall, reason: string): Outcome => ({
  removed: `Sluice blocked the call to ${loggable(name)}. ${reason}`,
});

function outcomeOf(call: ToolCall, decision: Decision): Outcome {
  const { approval, arguments: replaced } = decision;
  if (decision.verdict === 'pending_approval' && approval) {
    return {
      removed: `The call to ${loggable(call.name)} is pending approval (${approval.id}) and has not run. ${decision.reason}`,
    };
  }
  if (!decision.allowed) return blocked(call, decision.reason);
  if (!replaced) return { arguments: call.arguments };
  if (call.fixed) return blocked(call, 'Its arguments had to change, and the provider can only run them as they were.');
  return { arguments: replaced };
}

function requestOf(agent: Agent, context: RunContext, call: ToolCall, approval_id?: string): EvaluateRequest {
  return {
    tool_name: toolNameOf(agent, call),
    ...context,
    call_id: loggable(call.id),
    arguments: call.arguments ?? UNREADABLE,
    approval_id,
  };
}

function rulingOf(call: ToolCall, decision: Decision): Ruling {
  const { approval, decision_id, verdict, matches } = decision;
  return {
    decision_id,
    outcome: outcomeOf(call, decision),
    approval:
      approval && verdict === 'pending_approval' ? { id: approval.id, expires_at: approval.expires_at } : undefined,
    waived: matches.some(({ waived }) => waived)
      ? matches.flatMap((match) => (match.waived && match.rule_id) || [])
      : undefined,
  };
}

/** Judges one call of a reply, or redeems its approval. */
export async function rule(agent: Agent, context: RunContext, call: ToolCall, approval_id?: string): Promise<Ruling> {
  const request = requestOf(agent, context, call, approval_id);
  const decision = await evaluateModelsCall(agent, request, { surface: 'response', redeem: true, cannotPoll: true });
  const ruling = rulingOf(call, decision);
  if (approval_id && decision.matches.some(({ reason_code }) => reason_code === 'approval_invalid'))
    ruling.taken = true;
  if (decision.allowed && 'removed' in ruling.outcome)
    await reportResult(agent, { decision_id: decision.decision_id, error: ruling.outcome.removed });
  return ruling;
}

/** What the checks that need no history make of a call now. Nothing is logged or counted. */
export async function preview(agent: Agent, context: RunContext, call: ToolCall): Promise<Facts> {
  const config = await agent.ledger.refresh();
  const now = agent.runtime.ledgers.now(agent.workspaceId);
  const key = activeKey(config, agent.key.id, now);
  const { call: read, flaw } = readModelsCall(requestOf(agent, context, call));
  return inspect(config, read, { key, surface: 'response', hashing: agent.hashing, now, flaw });
}

export const isDenied = ({ findings }: Facts): boolean => findings.some(({ match }) => match.verdict === 'deny');

/** Judges a call of a tool whose offer was denied. If only the `inbound` surface denies it, it is logged there. */
export async function ruleOnRemoved(agent: Agent, context: RunContext, call: ToolCall): Promise<Ruling> {
  if (!isDenied(await preview(agent, context, call))) {
    const decision = await evaluateModelsCall(agent, requestOf(agent, context, call), { surface: 'inbound' });
    if (decision.verdict === 'deny') return rulingOf(call, decision);
  }
  return rule(agent, context, call);
}
