import type { DecisionEntry, Entry } from '@/lib/engine/model/entries';
import { isAllowed } from '@/lib/engine/model/verdict';

/** Offers are no calls, and a call that a second surface let through has been counted on the first. */
export function isCounted(entry: Entry): entry is DecisionEntry {
  return (
    entry.type === 'decision' && entry.kind !== 'offer' && (entry.twin_of === undefined || !isAllowed(entry.verdict))
  );
}

/** A tool that an agent offered to its model. What MCP lists is offered by Sluice, and says nothing of the agent's needs. */
export function isAgentsOffer(entry: Entry): entry is DecisionEntry & { kind: 'offer' } {
  return (
    entry.type === 'decision' &&
    entry.kind === 'offer' &&
    entry.surface === 'inbound' &&
    entry.reason_code !== 'invalid_call'
  );
}

/** What an entry adds to the cost ledger: a reservation, or the difference that its settlement made. */
export function costOf(entry: Entry): number {
  if (entry.type === 'result') return entry.settlement?.delta_micros ?? 0;
  return entry.type === 'decision' && isAllowed(entry.verdict) ? (entry.cost_micros ?? 0) : 0;
}
