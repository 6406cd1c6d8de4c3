import { holds } from '@/lib/engine/model/finding';
import { DAY_MS } from '@/lib/engine/model/units';
import { claimCarryover, carryoverKey } from '@/lib/server/decision/carryovers/carryovers';
import { loggable } from '@/lib/server/decision/gateway/context';
import { explainHold, type HoldStatus, isOpen, type Resolved, resolveHolds } from '@/lib/server/decision/gateway/hold';
import { waitForApproval } from '@/lib/server/decision/gateway/wait';
import { clientLeft, explainOpen, stillPending } from './failures';
import type { OpenTurn } from './open-turn';
import type { ToolCall } from './protocols/protocol';
import { blocked, isDenied, preview, rule, type Ruling } from './rulings';

/** Longer than any reply is stored. */
const CLAIM_LIFE_MS = 31 * DAY_MS;

export const isHeld = ({ approval }: Ruling): boolean => approval !== undefined;

/** A call let through before the wait has been counted, so it is judged again only if it would no longer pass as it is. */
async function stillAllowed({ agent, context }: OpenTurn, call: ToolCall, ruling: Ruling): Promise<Ruling> {
  const { outcome, waived = [] } = ruling;
  if ('removed' in outcome) return ruling;
  const facts = await preview(agent, context, { ...call, arguments: outcome.arguments });
  const heldAnew = facts.findings.some((finding) => holds(finding) && !waived.includes(finding.match.rule_id));
  const changed = heldAnew || isDenied(facts) || facts.rewritten.hash !== facts.sent.hash;
  return changed ? rule(agent, context, call) : ruling;
}

/** Any number of requests can collect a stored reply, on any replica, and each of its calls goes to one of them. */
export function claimCalls(
  { agent }: OpenTurn,
  storedId: string,
  calls: ToolCall[],
  rulings: Ruling[],
): Promise<Ruling[]> {
  return Promise.all(
    rulings.map(async (ruling, at) => {
      const key = carryoverKey(agent, 'delivered', storedId, String(at));
      if ('removed' in ruling.outcome || (await claimCarryover(agent, key, Date.now() + CLAIM_LIFE_MS))) return ruling;
      const removed = `The call to ${loggable((calls[at] as ToolCall).name)} was delivered in an earlier answer to this request.`;
      return { decision_id: ruling.decision_id, outcome: { removed }, taken: true };
    }),
  );
}

interface Hooks {
  /** Hears the rulings before each wait. */
  keep(rulings: Ruling[]): Promise<void>;
  /** Tries to answer an approver's question about the call at that position. */
  answer(asked: HoldStatus, at: number): Promise<boolean>;
}

function toRuling(call: ToolCall, { judged, unapproved }: Resolved<Ruling>): Ruling {
  if (!unapproved || unapproved.state === 'pending') return judged;
  if (isOpen(unapproved))
    return {
      ...judged,
      outcome: { removed: `The call to ${loggable(call.name)} has not run. ${explainOpen(unapproved)}` },
    };
  const outcome = blocked(call, explainHold(unapproved));
  return { decision_id: judged.decision_id, outcome, taken: unapproved.state === 'used' };
}

/** Waits for the approvers of a reply's held calls. */
export async function awaitHeldCalls(
  turn: OpenTurn,
  calls: ToolCall[],
  first: Ruling[],
  hooks: Hooks,
): Promise<Ruling[]> {
  if (!first.some(isHeld)) return first;
  const { agent, request, context, patience } = turn;
  const callAt = (at: number): ToolCall => calls[at] as ToolCall;
  const toRulings = (all: Resolved<Ruling>[]): Ruling[] => all.map((each, at) => toRuling(callAt(at), each));
  const until = Date.now() + patience.holdMs;
  const unanswered = new AbortController();
  const signal = AbortSignal.any([request.signal, unanswered.signal]);
  let latest = first;

  async function wait(id: string): Promise<HoldStatus> {
    const status = await waitForApproval(agent, id, { waitMs: until - Date.now(), signal });
    if (status.state !== 'needs_clarification') return status;
    const at = latest.findIndex(({ approval }) => approval?.id === id);
    if (Date.now() < until && !signal.aborted && (await hooks.answer(status, at))) return wait(id);
    // The client must hear the question, whatever the reply's other calls still wait for.
    unanswered.abort();
    return status;
  }

  const partly = agent.key.on_hold === 'reply';
  const resolved = await resolveHolds(first, {
    signal: request.signal,
    wait,
    approvalOf: ({ approval }) => approval?.id,
    redeem: (id, at) => rule(agent, context, callAt(at), id),
    beforeWait: (sofar) => hooks.keep((latest = toRulings(sofar))),
    recheck: (ruling, at) => stillAllowed(turn, callAt(at), ruling),
    partly,
  });
  const open = resolved.flatMap(({ unapproved }) => unapproved ?? []).filter(isOpen);
  if (open.length > 0 && request.signal.aborted) throw clientLeft();
  if (open.length === 0 || partly) return toRulings(resolved);
  throw stillPending(agent.runtime, open, 'Sluice is holding a tool call of this reply.');
}
