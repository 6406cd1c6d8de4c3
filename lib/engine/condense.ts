// Of a large call, only `decide` has to run in order. The rest is done beforehand, against a copy of what its run knows.
import type { Call, Facts, Inspection } from './checks/facts';
import { traceProvenance } from './checks/history-findings';
import { outlinesOf } from './checks/outlines';
import type { Config } from './config/config';
import { keyPlanOf } from './config/plan';
import { memoryKey, runKey, type RunState } from './history/run';
import type { Caller } from './model/entries';
import type { State } from './model/state';

/** Plain data, and small whatever the size of the call, but for the arguments themselves. */
export type Condensed = Omit<Facts, 'call' | 'how' | 'plan' | 'keyPlan'>;

/** The cells that `withScripts` and `condense` read. */
export function cellsOfRun(state: State, caller: Caller): Map<string, unknown> {
  const keys = [runKey(caller), ...(state.get<RunState>(runKey(caller))?.remembers ? [memoryKey(caller)] : [])];
  return new Map(keys.map((key) => [key, state.get(key)]));
}

/** Condensed facts hold for as long as this stays the same. `changedAt` gives the last entry that changed a cell. */
export function basisOf(state: State, caller: Caller, changedAt: (key: string) => number): string {
  const run = state.get<RunState>(runKey(caller));
  return JSON.stringify([run?.scripts, run?.remembers && [run.calls, changedAt(memoryKey(caller))]]);
}

export function condense(config: Config, state: State, facts: Facts): Condensed {
  const { call: _call, how: _how, plan: _plan, keyPlan: _keyPlan, observation, findings, ...plain } = facts;
  return {
    ...plain,
    observation: { ...observation, arguments: [], effects: [], commandEffects: [] },
    // They have been applied, to give `rewritten`.
    findings: findings.map(({ rewrite: _rewrite, ...finding }) => finding),
    traced: { ...traceProvenance(config, state, facts), outlines: outlinesOf(observation) },
  };
}

export function restore(config: Config, call: Call, how: Inspection, condensed: Condensed): Facts {
  const plan = config.planOf(call.tool_name, how.model !== undefined);
  return { ...condensed, call, how, plan, keyPlan: keyPlanOf(config, plan, how.key) };
}
