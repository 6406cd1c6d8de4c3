import { type Meter, reaches } from '../budgets/meter';
import type { Tool } from '../model/config-types';
import { builtIn, type Finding, shadowed } from '../model/finding';
import type { ToolProfile } from '../model/profile';
import type { Budget, CompiledRule } from '../rules/compile-rule';
import { type Candidates, indexMatchers } from '../rules/gates';
import type { Matcher } from '../rules/matcher';
import { RuleList } from '../rules/rule-list';
import { type Sequence, stepsToRecord } from '../sequences/sequence';
import { otherNamesOf } from '../tools/built-ins';
import type { InputSchema } from '../tools/input-schema';
import { profileOf } from '../tools/profile';
import { schemaCheckOf } from '../tools/registry';
import { scopeFindings } from '../tools/scopes';
import { type Audience, compileAudience, registryFindings } from '../tools/tool-checks';
import { budgetsOfKey, budgetsOfTool } from './built-in-budgets';
import type { CompiledKey, CompiledPolicy, Config } from './config';

/** All that concerns one tool or model, worked out once, so that a call never looks at the other rules. */
export interface Plan {
  name: string;
  /** With its aliases. */
  names: string[];
  isModel: boolean;
  tool?: Tool;
  profile: ToolProfile;
  rules: CompiledRule[];
  matchers: Map<string, Matcher>;
  /** Those of them that belong to the steps of sequences. */
  stepMatchers: Matcher[];
  candidates: Candidates;
  /** What a call that is let through is recorded in. */
  sequences: { sequence: Sequence; places: number[] }[];
  meters: Meter[];
  toolBudgets: Budget[];
  audience?: Audience;
  checkSchema?: InputSchema['check'];
  byKey: Map<string, KeyPlan>;
}

/** The part of a plan that binds one key. */
export interface KeyPlan {
  /** Of the registry and the scopes. */
  findings: Finding[];
  policies: { rules: RuleList; fallback?: Finding }[];
  /** Sequences that this tool can complete, provenance, `after_reading` and new destinations. */
  stateful: CompiledRule[];
  budgets: Budget[];
}

function distinct<Item extends { id: string }>(items: (Item | undefined)[]): Item[] {
  return [...new Map(items.flatMap((item) => (item ? [[item.id, item] as const] : []))).values()];
}

export function buildPlan(config: Config, name: string, tool: Tool | undefined, isModel: boolean): Plan {
  const names = [name, ...otherNamesOf(tool)];
  // A rule that restricts may name a tool by an alias. One that grants has to give its id.
  const rules = config.rules.filter(({ rule, namesModel, namesTool }) =>
    isModel ? namesModel(name) : rule.verdict === 'allow' ? namesTool(name) : names.some(namesTool),
  );
  const steps = isModel ? [] : config.sequences.flatMap((sequence) => sequence.steps);
  const stepMatchers = distinct(
    steps.map(({ matches, condition }) =>
      condition && names.some(matches) ? config.stepMatchers.get(condition) : undefined,
    ),
  );
  const matchers = distinct([...rules.map(({ matcher }) => matcher), ...stepMatchers]);
  const toolBudgets = tool ? budgetsOfTool(tool) : [];
  const sequences = isModel
    ? []
    : config.sequences.map((sequence) => ({ sequence, places: stepsToRecord(sequence, names) }));
  return {
    name,
    names,
    isModel,
    tool,
    rules,
    toolBudgets,
    stepMatchers,
    profile: isModel ? {} : profileOf(name, tool),
    matchers: new Map(matchers.map((matcher) => [matcher.id, matcher])),
    candidates: indexMatchers(matchers),
    sequences: sequences.filter(({ places }) => places.length > 0),
    meters: distinct([
      ...rules.map(({ budget }) => budget?.meter),
      ...toolBudgets.map(({ meter }) => meter),
      config.dailySpend,
    ]),
    audience: tool && compileAudience(tool),
    checkSchema: tool && schemaCheckOf(tool),
    byKey: new Map(),
  };
}

function fallbackOf({ id, name, default_verdict, shadow_mode }: CompiledPolicy): Finding | undefined {
  if (default_verdict === 'allow') return undefined;
  const { match } = builtIn(
    'default_verdict',
    default_verdict,
    name,
    "No rule matched, so the policy's default applies.",
  );
  const finding = { match: { ...match, rule_id: id } };
  return shadow_mode ? shadowed(finding) : finding;
}

function buildKeyPlan({ policies, source }: Config, plan: Plan, { key, scopes }: CompiledKey): KeyPlan {
  const { name, tool, isModel } = plan;
  const rules = plan.rules.filter(({ reach }) => reaches(reach, key.policy_id));
  const canComplete = ({ sequence }: CompiledRule): boolean =>
    plan.names.some((known) => sequence?.steps.at(-1)?.matches(known) !== false);
  return {
    findings: isModel
      ? []
      : [...registryFindings(name, tool, { key, scopes }, source.settings), ...scopeFindings(scopes, name, tool)],
    policies: policies
      .filter(({ reach }) => reaches(reach, key.policy_id))
      .map((policy) => ({
        rules: new RuleList(rules.filter(({ rule, stateless }) => stateless && rule.policy_id === policy.id)),
        fallback: isModel ? undefined : fallbackOf(policy),
      })),
    stateful: isModel ? [] : rules.filter((rule) => !rule.stateless && !rule.budget && canComplete(rule)),
    budgets: [...rules.flatMap(({ budget }) => budget ?? []), ...plan.toolBudgets, ...budgetsOfKey(key)],
  };
}

const MAX_KEYS_PER_PLAN = 200;

export function keyPlanOf(config: Config, plan: Plan, key: CompiledKey): KeyPlan {
  let keyPlan = plan.byKey.get(key.key.id);
  if (keyPlan) return keyPlan;
  if (plan.byKey.size >= MAX_KEYS_PER_PLAN) plan.byKey.clear();
  plan.byKey.set(key.key.id, (keyPlan = buildKeyPlan(config, plan, key)));
  return keyPlan;
}
