import { vouchesForHosts } from '../egress/known-hosts';
import { HIGH_RISK_TIERS, type RiskTier } from '../model/config-types';
import type { Caller, DecisionEntry, Entry, ResultEntry } from '../model/entries';
import { isAllowed } from '../model/verdict';
import type { Tally } from './tally';

export function isRisky(call: { egress?: boolean; risk_tier?: RiskTier }): boolean {
  return call.egress === true || (call.risk_tier !== undefined && HIGH_RISK_TIERS.includes(call.risk_tier));
}

export function tallyEntry(tally: Tally, entry: Entry): void {
  if (entry.type === 'decision') tallyDecision(tally, entry);
  if (entry.type !== 'result') return;
  tallySettlement(tally, entry);
  const { digests, conversation_id = null, run_id = null } = entry;
  if (digests)
    tally.addResult({ args_digest: digests.call, conversation_id, run_id, key_id: keyOf(entry) }, digests.output);
}

function tallyDecision(tally: Tally, entry: DecisionEntry): void {
  if (entry.kind === 'offer' || (entry.twin_of !== undefined && !entry.newly_egress)) return;
  const isModel = entry.kind === 'model';
  const call = {
    at: entry.at,
    key_id: keyOf(entry),
    tool_name: entry.tool_name,
    from_tool: entry.from_tool ?? null,
    run_id: entry.run_id ?? null,
    conversation_id: entry.conversation_id ?? null,
    args_digest: isModel ? null : entry.args_digest,
    risky: isRisky(entry),
    registered: !isModel && !entry.unknown_tool,
    destinations: entry.destinations,
    stopped: !vouchesForHosts(entry),
  };
  if (entry.twin_of !== undefined) return tally.addVisits(call);
  // A model call reserves its worst case, which would look like a spike until it settles.
  tally.addCall(call, isModel || !isAllowed(entry.verdict) ? 0 : (entry.cost_micros ?? 0));
}

function tallySettlement(tally: Tally, { settlement }: ResultEntry): void {
  if (!settlement) return;
  const { charge, cost_micros, delta_micros } = settlement;
  const { at, tool_name, run_id = null } = charge;
  const call = { at, key_id: keyOf(charge), tool_name, run_id, risky: false };
  if (charge.kind === 'model') tally.addCost(call, cost_micros, 1);
  else tally.addCost(call, delta_micros, cost_micros === delta_micros ? 1 : 0);
}

/** A rotated key keeps its baseline. */
function keyOf(caller: Caller): string {
  return caller.lineage_id ?? caller.key_id;
}
