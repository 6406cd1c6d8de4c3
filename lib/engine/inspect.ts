import {
  type Call,
  type Facts,
  hashArguments,
  inObserveMode,
  type Inspection,
  type Reading,
  rewrite,
} from './checks/facts';
import { NO_ARGUMENTS, type Observation, observe, readArguments } from './checks/observe';
import { policyFindings } from './checks/policy-findings';
import { effectsOfScriptsRun, scriptsWritten } from './checks/scripts';
import { isFrozenBy } from './checks/freezes';
import type { Config } from './config/config';
import { keyPlanOf, type Plan } from './config/plan';
import { runKey, type RunState } from './history/run';
import { callerOf } from './model/caller';
import type { Caller } from './model/entries';
import { builtIn, type Finding, malformed } from './model/finding';
import type { State } from './model/state';
import { toMicros, toUsd } from './model/units';
import { missingScope } from './tools/scopes';

const UNREADABLE = builtIn(
  'invalid_arguments',
  'deny',
  'Invalid arguments',
  'arguments must be a JSON object, or the JSON text of one.',
);
const UNREVIEWED = builtIn(
  'tool_disabled',
  'deny',
  'Definition not approved',
  "This machine's version of the tool is not approved. An Admin can review it under MCP servers.",
);
const NOTHING_OBSERVED: Observation = {
  egress: false,
  destinations: [],
  arguments: [],
  effects: [],
  commandEffects: [],
};

function overridingFindings(
  { source }: Config,
  caller: Caller,
  plan: Plan,
  { key, model, flaw }: Inspection,
): Finding[] {
  const freeze = source.freezes.find((candidate) => isFrozenBy(candidate, caller, plan));
  const findings = freeze
    ? [builtIn('frozen', 'deny', 'Frozen', `This ${freeze.target} is frozen. Stop, and tell the user.`)]
    : [];
  if (model && !key.scopes.grants(model.scope)) findings.push(missingScope(model.scope));
  if (flaw?.match.reason_code === 'invalid_call') findings.push(flaw);
  return findings;
}

function callFindings({ plan, caller, observation, cost_micros, how }: Facts, exceedsRowCap: boolean): Finding[] {
  const findings: Finding[] = [];
  const outsider = plan.audience?.(caller, how.key.key);
  if (outsider) findings.push(outsider);
  if (how.offeredBy) return findings;
  if (how.unreviewed && plan.tool?.enabled !== false) findings.push(UNREVIEWED);
  if (observation.problem) findings.push(malformed('invalid_arguments', 'Invalid arguments', observation.problem));
  const ceiling = plan.tool?.max_cost_per_call_usd;
  if (ceiling !== undefined && cost_micros > toMicros(ceiling)) {
    const detail = `It would cost $${toUsd(cost_micros)}, and one call may cost $${ceiling}.`;
    findings.push({
      match: {
        ...builtIn('budget', 'deny', "The tool's cost per call", detail).match,
        rule_id: 'max_cost_per_call_usd',
      },
    });
  }
  const { rowCap, key } = how.key;
  if (exceedsRowCap)
    findings.push({
      ...builtIn('row_cap', 'sanitize', 'Row cap', `The key may ask for ${key.max_rows} rows at a time.`),
      rewrite: rowCap,
    });
  return findings;
}

function readCall(config: Config, call: Call, how: Inspection): Reading {
  const { key, hashing, edit, flaw } = how;
  const plan = config.planOf(call.tool_name, how.model !== undefined);
  const caller = callerOf(key.key, call);
  const parsed = flaw ? undefined : readArguments(call.arguments);
  const sent = hashArguments(hashing, plan.name, parsed ?? NO_ARGUMENTS);
  const judged = edit && !flaw ? hashArguments(hashing, plan.name, edit.arguments) : sent;
  const observed = how.offeredBy === 'client' ? NOTHING_OBSERVED : observe(plan, judged.arguments, call, how.scripted);
  return {
    plan,
    caller,
    observation: parsed ? observed : { ...observed, problem: flaw?.told ?? (flaw ?? UNREADABLE).match.detail },
    sent,
    judged,
    overriding: overridingFindings(config, caller, plan, how),
    exceedsRowCap: key.rowCap !== undefined && key.rowCap(judged.arguments) !== judged.arguments,
  };
}

/** Applies every check that needs no state. */
export function factsOf(config: Config, call: Call, how: Inspection, reading: Reading): Facts {
  const { plan, caller, observation, sent, judged, overriding } = reading;
  const price_micros = toMicros(plan.tool?.cost_per_call_usd ?? 0);
  const facts: Facts = {
    call,
    how,
    plan,
    keyPlan: keyPlanOf(config, plan, how.key),
    caller,
    surface: how.surface,
    observation,
    sent,
    judged,
    rewritten: judged,
    findings: overriding,
    price_micros,
    cost_micros: Math.max(price_micros, toMicros(call.cost_usd ?? 0)),
  };
  if (how.flaw?.match.reason_code === 'invalid_call') return facts;
  const byPolicy = policyFindings(facts.keyPlan, facts, how.now, how.offeredBy === 'client');
  for (const found of [facts.keyPlan.findings, callFindings(facts, reading.exceedsRowCap), byPolicy])
    if (found.length > 0) facts.findings.push(...inObserveMode(how, found));
  facts.rewritten = rewrite(how.hashing, plan.name, judged, facts.findings);
  return facts;
}

function gatherFacts(config: Config, call: Call, how: Inspection): Facts {
  const facts = factsOf(config, call, how, readCall(config, call, how));
  if (facts.observation.effects.some(({ kind }) => kind === 'write'))
    facts.scripts = scriptsWritten(config, call, facts.observation, how.hashing);
  return facts;
}

/** The first half of the engine: turns a call into facts. It reads no state, so it runs outside the serial section. */
export function inspect(config: Config, call: Call, how: Inspection): Facts {
  try {
    return gatherFacts(config, call, how);
  } catch (error) {
    // Only this call is refused. The error's message may quote its arguments, so the log gets just the name.
    const detail = `Sluice could not examine this call (${(error as Error).name}).`;
    const flaw = builtIn('invalid_call', 'deny', 'Invalid call', detail);
    return gatherFacts(config, { ...call, destination: undefined }, { ...how, flaw });
  }
}

/** A call that starts a script of its own run is inspected again, with what that script does. */
export function withScripts(config: Config, state: State, facts: Facts): Facts {
  const known = facts.observation.commandEffects.length > 0 && state.get<RunState>(runKey(facts.caller))?.scripts;
  const scripted = known ? effectsOfScriptsRun(facts, known) : [];
  return scripted.length > 0 ? inspect(config, facts.call, { ...facts.how, scripted }) : facts;
}
