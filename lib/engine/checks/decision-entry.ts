import type { Config } from '../config/config';
import { MAX_LOGGED_DESTINATIONS } from '../egress/known-hosts';
import type { RecentCall } from '../history/recent-calls';
import type { RunState } from '../history/run';
import type { DecisionEntry } from '../model/entries';
import type { Facts } from './facts';
import { loggedDestinations } from './observe';
import { outlinesOf } from './outlines';
import { worthKeeping } from './scripts';

/** Where no model call is seen, each call is a turn unless it shares its parent with the one before. */
function beginsTurn({ how, call }: Facts, run: RunState | undefined): boolean {
  if (how.model) return how.model.turn;
  return !run?.has_model_calls && (call.parent_call_id === undefined || call.parent_call_id !== run?.last_parent);
}

/** The entry of a call that nothing has matched yet. Every field is listed, so that all entries have one shape. */
export function describeCall(
  { source }: Config,
  facts: Facts,
  seq: number,
  at: number,
  run: RunState | undefined,
  sameCall: RecentCall | undefined,
): DecisionEntry {
  const { caller, call, how, plan, observation } = facts;
  const { tool } = plan;
  const kind = how.offeredBy ? 'offer' : plan.isModel ? 'model' : undefined;
  const follows = !kind && !sameCall && caller.run_id !== undefined && run?.last_tool !== plan.name;
  const covered = sameCall ? Math.min(sameCall.cost_micros, facts.cost_micros) : 0;
  const destinations = loggedDestinations(observation);
  return {
    v: 1,
    seq,
    at,
    type: 'decision',
    kind,
    surface: facts.surface,
    tool_name: plan.name,
    wire_name: tool && call.tool_name !== plan.name ? call.tool_name : undefined,
    key_id: caller.key_id,
    lineage_id: caller.lineage_id,
    policy_id: how.key.key.policy_id,
    run_id: caller.run_id,
    conversation_id: caller.conversation_id,
    user_id: caller.user_id,
    tenant_id: caller.tenant_id,
    tenant_bound: caller.tenant_bound,
    team: caller.team,
    service_account: caller.service_account,
    agent_id: caller.agent_id,
    agent_version: caller.agent_version,
    prompt_version: caller.prompt_version,
    model: caller.model,
    call_id: call.call_id,
    parent_call_id: call.parent_call_id,
    call_number: kind || caller.run_id === undefined ? undefined : (sameCall?.call_number ?? (run?.calls ?? 0) + 1),
    from_tool: follows ? run?.last_tool : undefined,
    verdict: 'allow',
    reason_code: 'no_match',
    matches: undefined,
    unknown_tool: tool || plan.isModel ? undefined : true,
    risk_tier: tool?.risk_tier,
    data_classification: tool?.data_classification,
    registry_version: source.registry_version,
    schema_hash: tool?.schema_hash,
    server_url: tool?.server_url,
    execution_type: tool?.execution_type,
    egress: observation.egress || undefined,
    destinations: destinations.length > 0 ? destinations.slice(0, MAX_LOGGED_DESTINATIONS) : undefined,
    new_destination: undefined,
    effects: facts.traced?.outlines ?? outlinesOf(observation),
    scripts: facts.scripts && worthKeeping(facts.scripts, run?.scripts),
    args_digest: facts.rewritten.digest,
    cost_micros: (kind !== 'offer' && facts.cost_micros - covered) || undefined,
    price_micros: (kind !== 'offer' && facts.price_micros) || undefined,
    unpriced: (plan.isModel && call.cost_usd === undefined) || undefined,
    turn: (kind !== 'offer' && !sameCall && beginsTurn(facts, run)) || undefined,
    hits: observation.hits,
    unsure: observation.unsure,
    planted: undefined,
    twin_of: sameCall?.seq,
    covered_micros: covered || undefined,
    newly_egress: (sameCall && observation.egress && !sameCall.egress) || undefined,
    approval_id: undefined,
    approved: undefined,
    redacted: undefined,
    payloads: undefined,
  };
}
