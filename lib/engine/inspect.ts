import { callerOf, type Claims } from './caller';
import type { CompiledKey, Config } from './config';
import type { Freeze } from './config-types';
import type { Caller, Match } from './entries';
import { builtIn, type Finding, shadowed } from './finding';
import type { JsonObject } from './json-path';
import { NO_ARGUMENTS, type Observation, observe, observeAgain, type Precedent, readArguments } from './observe';
import { type KeyPlan, keyPlanOf, type Plan } from './plan';
import { policyFindings, type Situation } from './policy-findings';
import type { Fingerprint } from './provenance';
import { squashName } from './registry';
import type { Surface } from './rule-types';
import { missingScope } from './scopes';
import { toMicros, toUsd } from './units';

/** The engine does no cryptography of its own. */
export interface Hashing {
  /** `sha256:` and the hex digest of the RFC 8785 form. */
  json(value: unknown): string;
  /** Keyed, so that a stored digest cannot be tested against a guess. */
  keyed: Fingerprint;
}

export interface Call extends Claims {
  tool_name: string;
  arguments?: unknown;
  call_id?: string;
  parent_call_id?: string;
  destination?: string;
  cost_usd?: number;
  approval_id?: string;
}

export interface Inspection {
  key: CompiledKey;
  surface: Surface;
  hashing: Hashing;
  now: number;
  /** A model call: `tool_name` is `model:<name>`. */
  model?: { scope: string; turn: boolean };
  /** `provider` offers a tool that the model's provider runs, which is never seen again. */
  offeredBy?: 'client' | 'provider';
  /** The caller has a permission prompt, at which it asks its user about a hold. */
  prompts?: true;
  /** Why the call could not be read, as `invalid_arguments` or `invalid_call`. */
  flaw?: Finding;
  /** An approver's arguments, to be judged in place of those sent. */
  edit?: { seq: number; arguments: JsonObject };
  precedent?: Precedent;
}

/** Arguments with their hashes. */
export interface Hashed {
  arguments: JsonObject;
  hash: string;
  digest: string;
}

/** All that can be known of a call without the state. */
export interface Facts extends Situation {
  call: Call;
  how: Inspection;
  plan: Plan;
  keyPlan: KeyPlan;
  sent: Hashed;
  /** As sent or as edited. */
  judged: Hashed;
  /** After the rewrites in `findings`. */
  rewritten: Hashed;
  findings: Finding[];
  price_micros: number;
  cost_micros: number;
}

const UNREADABLE = builtIn(
  'invalid_arguments',
  'deny',
  'Invalid arguments',
  'arguments must be a JSON object, or the JSON text of one.',
);
const NOTHING_OBSERVED: Observation = { egress: false, destinations: [] };

function hashArguments(hashing: Hashing, toolName: string, args: JsonObject): Hashed {
  const hash = hashing.json(args);
  return { arguments: args, hash, digest: hashing.keyed(hash + toolName) };
}

export function rewrite(hashing: Hashing, toolName: string, from: Hashed, findings: Finding[]): Hashed {
  let args = from.arguments;
  for (const finding of findings) if (finding.rewrite) args = finding.rewrite(args);
  return args === from.arguments ? from : hashArguments(hashing, toolName, args);
}

function isFrozenBy({ target, target_id }: Freeze, caller: Caller, plan: Plan): boolean {
  if (target === 'key') return target_id === caller.key_id || target_id === caller.lineage_id;
  if (target === 'tool') return plan.names.map(squashName).includes(squashName(target_id));
  return target === 'workspace' || target_id === caller.run_id;
}

function wasOverriding({ reason_code }: Match, { isModel }: Plan): boolean {
  return (
    ['frozen', 'invalid_call', 'approval_invalid'].includes(reason_code) || (isModel && reason_code === 'missing_scope')
  );
}

/** These bind a key in observe mode too. */
function overridingFindings(
  { source }: Config,
  caller: Caller,
  plan: Plan,
  { key, model, flaw, precedent }: Inspection,
): Finding[] {
  // No policy has a say in these, so a backtest takes them as they were.
  if (precedent)
    return (precedent.entry.matches ?? []).flatMap((match) => (wasOverriding(match, plan) ? { match } : []));
  const freeze = source.freezes.find((candidate) => isFrozenBy(candidate, caller, plan));
  const findings = freeze
    ? [builtIn('frozen', 'deny', 'Frozen', `This ${freeze.target} is frozen. Stop, and tell the user.`)]
    : [];
  if (model && !key.scopes.grants(model.scope)) findings.push(missingScope(model.scope));
  if (flaw?.match.reason_code === 'invalid_call') findings.push(flaw);
  return findings;
}

function callFindings({ plan, caller, observation, judged, cost_micros, how }: Facts): Finding[] {
  const findings: Finding[] = [];
  const outsider = plan.audience?.(caller);
  if (outsider) findings.push(outsider);
  if (how.offeredBy) return findings;
  if (observation.problem)
    findings.push(builtIn('invalid_arguments', 'deny', 'Invalid arguments', observation.problem));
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
  const wasCapped = how.precedent?.entry.matches?.some(({ reason_code }) => reason_code === 'row_cap');
  if (rowCap && (wasCapped || rowCap(judged.arguments) !== judged.arguments))
    findings.push({
      ...builtIn('row_cap', 'sanitize', 'Row cap', `The key may ask for ${key.max_rows} rows at a time.`),
      rewrite: rowCap,
    });
  return findings;
}

export function inObserveMode({ key }: Inspection, findings: Finding[]): Finding[] {
  return key.key.mode === 'observe' ? findings.map(shadowed) : findings;
}

function gatherFacts(config: Config, call: Call, how: Inspection): Facts {
  const { key, surface, hashing, now, edit, precedent, offeredBy } = how;
  const plan = config.planOf(call.tool_name, how.model !== undefined);
  const caller = precedent ? precedent.entry : callerOf(key.key, call);
  const parsed = how.flaw ? undefined : readArguments(call.arguments);
  const sent = precedent
    ? { arguments: parsed ?? NO_ARGUMENTS, hash: '', digest: precedent.entry.args_digest }
    : hashArguments(hashing, plan.name, parsed ?? NO_ARGUMENTS);
  const judged = edit && !how.flaw ? hashArguments(hashing, plan.name, edit.arguments) : sent;
  const price_micros = toMicros(plan.tool?.cost_per_call_usd ?? 0);

  let observation: Observation;
  if (precedent) observation = observeAgain(plan, judged.arguments, precedent);
  else observation = offeredBy === 'client' ? NOTHING_OBSERVED : observe(plan, judged.arguments, call.destination);
  if (!parsed) observation = { ...observation, problem: (how.flaw ?? UNREADABLE).match.detail };

  const facts: Facts = {
    call,
    how,
    plan,
    keyPlan: keyPlanOf(config, plan, key),
    caller,
    surface,
    observation,
    sent,
    judged,
    rewritten: judged,
    findings: overridingFindings(config, caller, plan, how),
    price_micros,
    cost_micros: Math.max(price_micros, toMicros(call.cost_usd ?? 0)),
  };
  if (how.flaw?.match.reason_code === 'invalid_call') return facts;
  const byPolicy = policyFindings(facts.keyPlan, facts, now, offeredBy === 'client');
  for (const found of [facts.keyPlan.findings, callFindings(facts), byPolicy])
    if (found.length > 0) facts.findings.push(...inObserveMode(how, found));
  if (!precedent) facts.rewritten = rewrite(hashing, plan.name, judged, facts.findings);
  return facts;
}

/** The first half of the engine: turns a call into facts. It reads no state, so it runs outside the serial section. */
export function inspect(config: Config, call: Call, how: Inspection): Facts {
  try {
    return gatherFacts(config, call, how);
  } catch (error) {
    if (how.precedent) throw error;
    // Only this call is refused. The error's message may quote its arguments, so the log gets just the name.
    const detail = `Sluice could not examine this call (${(error as Error).name}).`;
    const flaw = builtIn('invalid_call', 'deny', 'Invalid call', detail);
    return gatherFacts(config, { ...call, destination: undefined }, { ...how, flaw });
  }
}
