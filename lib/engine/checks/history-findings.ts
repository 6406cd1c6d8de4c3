import type { Config } from '../config/config';
import { newDestinations } from '../egress/known-hosts';
import type { RecentCall } from '../history/recent-calls';
import { memoryKey, runKey, type RunState, stillHolds } from '../history/run';
import { builtIn, type Finding, withDetail } from '../model/finding';
import type { State } from '../model/state';
import { describePlanted, examineCall, type Planted, type RunMemory, type MemoryUpdate } from '../provenance';
import type { CompiledRule } from '../rules/compile-rule';
import { completedChainStart, meetsConditions, type Progress } from '../sequences/sequence';
import type { Facts } from './facts';
import { newDestinationFinding } from './new-destinations';
import { loggedDestinations } from './observe';
import { conditionsHold } from './policy-findings';

export interface History {
  run: RunState | undefined;
  sameCall: RecentCall | undefined;
  planted: Planted[] | undefined;
}

export function traceProvenance(
  { source }: Config,
  state: State,
  facts: Facts,
): { planted?: Planted[]; remembered?: MemoryUpdate } {
  const { plan, caller, call, how, observation } = facts;
  const run = state.get<RunState>(runKey(caller));
  const memory = run?.remembers && !plan.isModel ? state.get<RunMemory>(memoryKey(caller)) : undefined;
  if (!run || !memory) return {};
  const examined = {
    key_id: caller.lineage_id ?? caller.key_id,
    tool_name: plan.name,
    call_number: run.calls + 1,
    arguments: observation.arguments,
    effects: observation.effects,
    destination: call.destination,
    is_read_only: plan.tool?.risk_tier === 'read_only',
    is_egress: observation.egress,
    target_paths: plan.tool?.target_arguments,
    trusted_destinations: source.settings.trusted_destinations,
  };
  const { planted, update } = examineCall(memory, examined, how.hashing.keyed);
  return { planted: planted.length > 0 ? planted : undefined, remembered: update };
}

function statefulFinding(
  compiled: CompiledRule,
  state: State,
  facts: Facts,
  history: History,
  now: number,
): Finding | undefined {
  const { rule, sequence, finding } = compiled;
  const { caller, observation } = facts;
  const { run, sameCall, planted } = history;
  if (compiled.hostLists) return newDestinationFinding(compiled, state, observation);
  // The first surface judged this call's history, which its own record or result has changed since.
  if (
    sameCall &&
    (!rule.surface || sameCall.surfaces.includes(rule.surface)) &&
    (!observation.egress || sameCall.egress)
  )
    return undefined;
  if (sequence) {
    const last = sequence.steps.at(-1);
    if ((last?.egress && !observation.egress) || !meetsConditions(last, observation.hits)) return undefined;
    const start = completedChainStart(sequence, state.get<Progress>(sequence.cellOf(caller)), now);
    if (start === undefined) return undefined;
    if (last?.egress !== 'new') return finding;
    // A host that was first reached after the chain began is still new to it, or a harmless visit would disarm the rule.
    const knownBy = last.min === 1 ? start : undefined;
    return newDestinations(state, loggedDestinations(observation), knownBy).length > 0 ? finding : undefined;
  }
  if (rule.provenance) {
    if (!planted) return undefined;
    const waivers = planted.map(({ fingerprint }) => `${rule.id}:${fingerprint}`);
    return { ...withDetail(finding, planted.slice(0, 3).map(describePlanted).join(' ')), waivers };
  }
  if (!observation.egress) return undefined;
  const watched = rule.after_reading?.data_classes.map((name) => name.toLowerCase());
  const [read] = run?.classes?.find(([name, at]) => watched?.includes(name) && stillHolds(at, caller, now)) ?? [];
  return read === undefined ? undefined : withDetail(finding, `The run has read data of class ${read}.`);
}

/** Sequences, provenance, `after_reading`, new destinations, and a run that a budget dropped to read-only tools. */
export function checkHistory(state: State, facts: Facts, history: History, now: number, findings: Finding[]): void {
  const { plan, keyPlan, caller } = facts;
  for (const compiled of keyPlan.stateful) {
    const finding = conditionsHold(compiled, facts, now) && statefulFinding(compiled, state, facts, history, now);
    if (finding) findings.push(finding);
  }
  const mayWrite = !plan.isModel && plan.tool?.risk_tier !== 'read_only';
  if (mayWrite && !history.sameCall && stillHolds(history.run?.read_only_since, caller, now))
    findings.push(
      builtIn('read_only', 'deny', 'Read-only run', 'The run reached a limit and may use only read-only tools.'),
    );
}
