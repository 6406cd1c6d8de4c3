import { isHeld } from './held-calls';
import type { OpenTurn } from './open-turn';
import type { Json } from './protocols/json';
import type { ModelReply, Outcome } from './protocols/protocol';
import type { Ruling } from './rulings';

const ADVICE =
  'The call did not run. Correct it if the reason allows, but do not work around the block. Otherwise go on without it, and say so.';

export const isRemoved = ({ outcome }: Ruling): boolean => 'removed' in outcome;

/** The outcomes with these words for each explanation. */
export const reworded = (rulings: Ruling[], words: (explanation: string) => string): Outcome[] =>
  rulings.map(({ outcome }) => ('removed' in outcome ? { removed: words(outcome.removed) } : outcome));

/** The reply, and its denials as their calls' results, if the model is to be told of them and not the client. */
export function entriesForModel(
  { agent, protocol }: OpenTurn,
  reply: ModelReply,
  rulings: Ruling[],
): Json[] | undefined {
  if (agent.key.on_deny !== 'continue' || !protocol.transcript) return undefined;
  // Such a call may yet run, or has, so the model must not be led to make it again.
  if (rulings.some((ruling) => isHeld(ruling) || ruling.taken)) return undefined;
  return reply.entries?.(reworded(rulings, (explanation) => `${explanation}\n${ADVICE}`));
}
