import type { Carryover } from '@/lib/server/decision/carryovers/carryovers';
import { detourCarryover, MOST_DETOURS } from './detours';
import { markOf } from './history';
import { saidIn, wordsOf } from './links';
import type { OpenTurn } from './open-turn';
import { removedCalls } from './protocols/calls';
import type { HistoryItem, ModelReply, Outcome } from './protocols/protocol';
import type { Detour } from './restore';
import type { Ruling } from './rulings';
import { threadCarryovers } from './thread';

const LAST_WORDS_LENGTH = 200;

/** A reply as the client gets it. */
export interface Delivery {
  reply: ModelReply;
  rulings: Ruling[];
  /** The rulings' outcomes, less the explanations that only the model is told. */
  outcomes: Outcome[];
  /** The id and the words that a stream has from its earlier turns. */
  shown?: { id: string | undefined; text: string };
  /** The model's side of the whole exchange, if the client's differs from it. */
  detour?: Pick<Detour, 'at' | 'entries'>;
}

function linksTo({ outline, links }: OpenTurn, { reply, outcomes, shown }: Delivery, callId?: string): string[] {
  const said = callId ? [] : reply.history(outcomes);
  const items: HistoryItem[] = callId ? [{ role: 'call', callId, toolName: '' }] : said;
  if (!callId && shown?.text) items.push({ role: 'assistant', text: shown.text + saidIn(said) });
  const found = items.flatMap((item) => links.toItem(item, outline.lead));
  if (outline.chain?.lasting) found.push(outline.chain.link);
  const id = shown?.id ?? reply.id;
  if (id && outline.isContinuable) found.push(links.toId(id));
  return found;
}

function detourOf(turn: OpenTurn, { reply, outcomes, detour }: Delivery, callIds: string[]): Carryover[] {
  if (!detour || turn.outline.chain) return [];
  const lastWords = wordsOf(reply.history(outcomes)).slice(-LAST_WORDS_LENGTH);
  return callIds.length > 0 || lastWords ? [detourCarryover(turn, { ...detour, callIds, lastWords })] : [];
}

/** Files the run under everything by which the next request may refer to this reply. */
export function nextThreadCarryovers(turn: OpenTurn, delivery: Delivery): Carryover[] {
  const { agent, outline, runLinks, thread, offers } = turn;
  const { reply, rulings, outcomes, shown } = delivery;
  const ids = reply.deliveredIds?.(outcomes);
  const decisions = reply.calls
    .flatMap(({ id }, at) => ('removed' in (outcomes[at] as Outcome) ? [] : { id, ruling: rulings[at] as Ruling }))
    .map(({ id, ruling }, nth): [string, string] => [ids?.[nth] ?? id, ruling.decision_id]);
  const callIds = decisions.map(([id]) => id);
  const detour = detourOf(turn, delivery, callIds);
  const detours = [...(thread.detours ?? []), ...detour.map(({ key }) => key)].slice(-MOST_DETOURS);

  const seen = outline.marks + reply.results.map((result) => markOf(agent.runtime.keyring, result)).join('');
  const run = { run_id: thread.run_id, seen, offers: thread.offers };
  return [
    ...threadCarryovers(linksTo(turn, delivery, callIds.at(-1)), {
      decisions,
      unanswered: removedCalls(
        reply.calls,
        rulings.map(({ outcome }) => outcome),
      ),
      replyId: shown && reply.id,
      detours: detours.length > 0 ? detours : undefined,
      ...run,
    }),
    ...threadCarryovers(runLinks, run),
    ...offers.standing.carryovers(),
    ...detour,
  ];
}
