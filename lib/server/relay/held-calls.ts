import { judgeOffers } from '../gateway/offers';
import { stillPending } from './failures';
import { awaitApprover } from './holds';
import type { OpenTurn } from './open-turn';
import type { ToolCall } from './protocols/protocol';
import { blocked, rule, type Ruling } from './rulings';
import { toolNameOf } from './tool-names';

export const isHeld = ({ approval }: Ruling): boolean => approval !== undefined;

const refused = (call: ToolCall, { decision_id }: Ruling, reason: string): Ruling => ({
  decision_id,
  outcome: blocked(call, reason),
});

/** A call let through before the wait has been counted, so it is checked as an offer: a freeze since then stops it. */
async function stillAllowed({ agent, context }: OpenTurn, call: ToolCall, ruling: Ruling): Promise<Ruling> {
  if ('removed' in ruling.outcome) return ruling;
  const [decision] = await judgeOffers(agent, [{ name: toolNameOf(agent, call) }], context, 'response');
  return decision?.verdict === 'deny' ? refused(call, ruling, decision.reason) : ruling;
}

/** Waits for the approvers of a reply's held calls. `keep` hears the rulings before each wait. */
export async function resolveHolds(
  turn: OpenTurn,
  calls: ToolCall[],
  first: Ruling[],
  keep: (rulings: Ruling[]) => Promise<void>,
): Promise<Ruling[]> {
  const { agent, request, context, holdMs } = turn;
  const until = Date.now() + holdMs;
  let rulings = first;
  // A redeemed call is judged again, and a match that its approver did not see holds it again.
  while (rulings.some(isHeld)) {
    await keep(rulings);
    const answers = await Promise.all(
      rulings.map(({ approval }) => approval && awaitApprover(agent, approval.id, until, request.signal)),
    );
    const openIds = rulings.flatMap(({ approval }, at) =>
      approval && answers[at]?.state === 'open' ? approval.id : [],
    );
    if (openIds.length > 0 && agent.key.on_hold !== 'reply') {
      const explanations = answers.flatMap((answer) => (answer?.state === 'open' ? answer.explanation : []));
      throw stillPending(openIds, `Sluice is holding a tool call of this reply. ${explanations.join(' ')}`);
    }
    rulings = await Promise.all(
      rulings.map((ruling, at) => {
        const [answer, call] = [answers[at], calls[at] as ToolCall];
        if (answer?.state === 'approved') return rule(agent, context, call, ruling.approval?.id);
        return answer?.state === 'refused'
          ? refused(call, ruling, answer.explanation)
          : stillAllowed(turn, call, ruling);
      }),
    );
    if (openIds.length > 0) break;
  }
  return rulings;
}
