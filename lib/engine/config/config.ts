import { LRUCache } from 'lru-cache';
import { compileMeter, type Meter, type Reach } from '../budgets/meter';
import { KNOWN_HOSTS } from '../egress/known-hosts';
import type { ConfigSource, Key, Policy, Tool } from '../model/config-types';
import type { Rewrite } from '../model/finding';
import { redactText } from '../redaction/redact';
import { compileRowCap } from '../redaction/rewrites';
import { SURE } from '../redaction/sure';
import { type CompiledRule, compileRule } from '../rules/compile-rule';
import type { CompiledCondition } from '../rules/effect-conditions';
import type { Matcher } from '../rules/matcher';
import type { Sequence } from '../sequences/sequence';
import { compileRegistry } from '../tools/registry';
import { compileScopes, type Scopes } from '../tools/scopes';
import { budgetsOfTool, DAILY_SPEND } from './built-in-budgets';
import { buildPlan, type Plan } from './plan';

export interface CompiledPolicy extends Policy {
  reach: Reach;
}

export interface CompiledKey {
  key: Key;
  scopes: Scopes;
  rowCap?: Rewrite;
}

export interface Config {
  source: ConfigSource;
  policies: CompiledPolicy[];
  /** The enabled rules, by priority. */
  rules: CompiledRule[];
  sequences: Sequence[];
  stepMatchers: Map<string, Matcher>;
  /** Every condition on effects, of whichever rule or step. */
  conditions: CompiledCondition[];
  dailySpend?: Meter;
  /** The id of every sequence and meter, and of the known hosts if a rule asks for them, with how far back it looks in milliseconds. */
  trackers: Map<string, number>;
  keyOf(id: string): CompiledKey | undefined;
  /** By id, alias or any other spelling. */
  findTool(name: string): Tool | undefined;
  planOf(name: string, isModel?: boolean): Plan;
}

/** Bounds the plans by the rules they list, whatever names callers invent. */
const PLAN_CACHE_RULES = 1_000_000;
const PLAN_OVERHEAD = 100;
/** Names that the registry lacks may be invented by the million, so fewer of them are kept. */
const UNKNOWN_PLAN_OVERHEAD = 1000;

function reachOf(policy: Policy, all: Policy[]): Reach {
  if (!policy.is_default) return { named: policy.id };
  return { unless: all.flatMap((other) => (other.is_default || other.inherit_default ? [] : other.id)).sort() };
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

function policiesOf({ policies }: Pick<ConfigSource, 'policies'>): CompiledPolicy[] {
  return policies.map((policy) => ({ ...policy, reach: reachOf(policy, policies) }));
}

/** One at a time, since this is nearly all of the cost of a configuration. */
export function* compileRules(source: Pick<ConfigSource, 'policies' | 'rules'>): Generator<CompiledRule> {
  const policyById = new Map(policiesOf(source).map((policy) => [policy.id, policy]));
  for (const rule of source.rules.toSorted((a, b) => a.priority - b.priority)) {
    const policy = policyById.get(rule.policy_id);
    if (policy && rule.enabled) yield compileRule(rule, policy, policy.reach);
  }
}

export function compileConfig(source: ConfigSource, rules = [...compileRules(source)]): Config {
  const policies = policiesOf(source);
  const sequences = [
    ...new Map(rules.flatMap(({ sequence }) => (sequence ? [[sequence.id, sequence] as const] : []))).values(),
  ];
  const stepMatchers = new Map(rules.flatMap((rule) => rule.stepMatchers).map((matcher) => [matcher.id, matcher]));
  const conditions = [...rules.map(({ matcher }) => matcher), ...stepMatchers.values()].flatMap(
    (matcher) => matcher?.conditions ?? [],
  );
  const dailySpend = source.keys.some((key) => key.max_usd_per_day !== undefined)
    ? compileMeter(DAILY_SPEND)
    : undefined;
  const budgets = [...rules.flatMap(({ budget }) => budget ?? []), ...source.tools.flatMap(budgetsOfTool)];
  const asksForNewHosts = rules.some(
    ({ rule }) => rule.egress?.new || rule.sequence?.steps.some(({ egress }) => egress === 'new'),
  );
  const trackers = [
    ...sequences,
    ...budgets.map(({ meter }) => meter),
    ...(dailySpend ? [dailySpend] : []),
    ...(asksForNewHosts ? [{ id: KNOWN_HOSTS, windowMs: Infinity }] : []),
  ];

  const keys = new Map(
    source.keys.map((key) => {
      const rowCap = key.max_rows === undefined ? undefined : compileRowCap(key.max_rows);
      return [key.id, once(() => ({ key, scopes: compileScopes(key.scopes), rowCap }))];
    }),
  );
  const registry = once(() => compileRegistry(source.tools));
  const plans = once(
    () =>
      new LRUCache<string, Plan>({
        maxSize: PLAN_CACHE_RULES,
        sizeCalculation: (plan) => plan.rules.length + (plan.tool ? PLAN_OVERHEAD : UNKNOWN_PLAN_OVERHEAD),
      }),
  );

  const config: Config = {
    ...{ source, policies, rules, sequences, stepMatchers, dailySpend },
    conditions: [...new Map(conditions.map((condition) => [condition.id, condition])).values()],
    trackers: new Map(trackers.map(({ id, windowMs }) => [id, windowMs])),
    keyOf: (id) => keys.get(id)?.(),
    findTool: (name) => registry()(name),
    planOf(name, isModel = false) {
      const cacheKey = isModel ? `\0${name}` : name;
      let plan = plans().get(cacheKey);
      if (plan) return plan;
      const tool = isModel ? undefined : config.findTool(name);
      // An agent that mixes up its fields may send a credential as the name, which the log would keep for good.
      const known = tool?.tool_id ?? redactText(name, ['secrets'], SURE);
      plan = tool && known !== name ? config.planOf(known) : buildPlan(config, known, tool, isModel);
      plans().set(cacheKey, plan);
      return plan;
    },
  };
  return config;
}

/** Whether the glass is broken. */
export function bypassesApprovals({ source }: Config, now: number): boolean {
  return now < (source.break_glass?.until ?? 0);
}
