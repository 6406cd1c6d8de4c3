import type { Decision } from '@/lib/contracts/decisions';
import type { Agent } from '../gateway/agent';
import { evaluate } from '../gateway/evaluate';
import { loggable } from './context';
import { withExactIntegers } from './exact-integers';
import type { RunContext } from './feed';
import { writeJson } from './protocols/json';
import type { Outcome, ToolCall } from './protocols/protocol';
import { toolNameOf } from './tool-names';

export interface Ruling {
  decision_id: string;
  /** What the client gets; for a held call, what it gets if it is answered before the approver decides. */
  outcome: Outcome;
  approval?: { id: string; expires_at: string };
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
  return { arguments: withExactIntegers(call.arguments ?? {}, replaced) };
}

/** Judges one call of a reply, or redeems its approval. */
export async function rule(agent: Agent, context: RunContext, call: ToolCall, approval_id?: string): Promise<Ruling> {
  const request = {
    ...context,
    tool_name: toolNameOf(agent, call),
    call_id: loggable(call.id),
    arguments: call.arguments ? writeJson(call.arguments) : UNREADABLE,
    approval_id,
  };
  const decision = await evaluate(agent, request, { surface: 'response', redeem: true });
  const { approval } = decision;
  return {
    decision_id: decision.decision_id,
    outcome: outcomeOf(call, decision),
    approval:
      approval && decision.verdict === 'pending_approval'
        ? { id: approval.id, expires_at: approval.expires_at }
        : undefined,
  };
}
