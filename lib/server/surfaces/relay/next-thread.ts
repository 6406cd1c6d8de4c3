import type { Carryover } from '@/lib/server/decision/carryovers/carryovers';
import type { OpenTurn } from './open-turn';
import type { ModelReply, RemovedCall } from './protocols/protocol';
import type { Ruling } from './rulings';
import { threadCarryovers } from './thread';

/** Files the run under everything by which the next request may refer to this reply. */
export function nextThreadCarryovers(
  { protocol, body, history, thread, offers }: OpenTurn,
  reply: ModelReply,
  rulings: Ruling[],
): Carryover[] {
  const decisions: [string, string][] = [];
  const unanswered: RemovedCall[] = [];
  reply.calls.forEach(({ id, type }, position) => {
    const { decision_id, outcome } = rulings[position] as Ruling;
    if ('removed' in outcome) unanswered.push({ id, type, notice: outcome.removed });
    else decisions.push([id, decision_id]);
  });

  const [callId] = decisions.at(-1) ?? [];
  const links = history.nextLinks(
    callId ? [{ role: 'call', callId, toolName: '' }] : reply.history(rulings.map(({ outcome }) => outcome)),
  );
  const chain = protocol.chain?.(body);
  if (chain?.lasting) links.push(history.linkToId(chain.id));
  if (reply.id && protocol.continuable?.(body)) links.push(history.linkToId(reply.id));
  const run = { run_id: thread.run_id, seen: history.seen(reply.results), offers: thread.offers };
  return [
    ...threadCarryovers(links, { decisions, unanswered, ...run }),
    ...threadCarryovers(history.runLinks, run),
    ...offers.standing.carryovers(),
  ];
}
