import { LRUCache } from 'lru-cache';
import { compileMeter, type Meter, type MeterSpec, type Reach } from '../budgets/meter';
import { compileCoverage, type Coverage } from '../model/caller';
import type { Policy } from '../model/config-types';
import { type Finding, shadowed } from '../model/finding';
import type { Rewrite } from '../model/finding';
import type { OnLimit, Rule } from '../model/rule-types';
import { toMicros } from '../model/units';
import type { ReasonCode } from '../model/verdict';
import { compileClamp, compileSanitize } from '../redaction/rewrites';
import { compileSequence, type Sequence } from '../sequences/sequence';
import { compileToolGlob, type Glob } from '../values/glob';
import { compileHostList } from '../values/hosts';
import { compileMatcher, compileStepMatchers, type Matcher } from './matcher';

export interface Budget {
  meter: Meter;
  max: number;
  finding: Finding;
  /** It only records, so it has no part in what is left. */
  shadow: boolean;
  onLimit?: OnLimit;
  clamp?: Rewrite;
}

export interface CompiledRule {
  rule: Rule;
  reach: Reach;
  /** Its verdict is only recorded, because the rule or its policy is on trial. */
  shadow: boolean;
  stateless: boolean;
  /** Its match leaves the policy's default in force: carrying a secret must not admit a call. */
  onlyAdds: boolean;
  /** It sanitizes tools that it names, and so speaks for their calls even when it finds nothing to change. */
  speaksUnchanged: boolean;
  finding: Finding;
  /** What it would sanitize, which the log omits even while the rule or the key only records. */
  conceal?: Rewrite;
  namesTool: Glob;
  namesModel: Glob;
  covers?: Coverage;
  matcher?: Matcher;
  /** Of a rule on new destinations. They are no part of its matcher, since the state decides with them. */
  hostLists?: Record<'allows' | 'denies', (host: string) => boolean>;
  sequence?: Sequence;
  stepMatchers: Matcher[];
  budget?: Budget;
}

type Limit = Pick<MeterSpec, 'unit' | 'per' | 'window_seconds'> & { max: number };

function limitOf({ rate_limit: rate, cap_cost: cap, max_depth: depth }: Rule): Limit | undefined {
  if (rate) return { unit: 'calls', max: rate.max_calls, per: rate.per ?? 'key', window_seconds: rate.window_seconds };
  if (cap)
    return {
      unit: 'micros',
      max: toMicros(cap.max_usd),
      per: cap.per ?? 'run',
      window_seconds: cap.window_seconds ?? 0,
    };
  return depth && { unit: 'turns', max: depth.turns, per: 'run', window_seconds: 0 };
}

function reasonCodeOf(rule: Rule): ReasonCode {
  if (limitOf(rule)) return rule.on_limit?.action === 'defer' ? 'deferred' : 'budget';
  if (rule.egress?.new) return 'new_destination';
  return (['sequence', 'provenance', 'after_reading'] as const).find((block) => rule[block]) ?? 'rule';
}

function compileBudget(rule: Rule, compiled: CompiledRule, { max, ...counting }: Limit): Budget {
  const { only, except, surface, tool_name_glob, on_limit: onLimit } = rule;
  const { reach, matcher, finding, shadow } = compiled;
  return {
    meter: compileMeter({ ...counting, only, except, surface, tool_name_glob, reach, matcher: matcher?.id }),
    ...{ max, finding, shadow, onLimit },
    clamp: onLimit?.action === 'clamp' ? compileClamp(onLimit.path, onLimit.max) : undefined,
  };
}

function compile(rule: Rule, policyInShadow: boolean, reach: Reach): CompiledRule {
  const { id, label, verdict, approval, sequence, egress } = rule;
  const reason_code = reasonCodeOf(rule);
  const stateless = reason_code === 'rule';
  const limit = limitOf(rule);
  const sanitizes = rule.sanitize !== undefined || (verdict === 'sanitize' && !rule.on_limit);
  const rewrite = sanitizes && verdict !== 'allow' && verdict !== 'audit' ? compileSanitize(rule.sanitize) : undefined;
  const finding: Finding = { match: { rule_id: id, label, verdict, reason_code, sequence }, rewrite, approval };
  const shadow = rule.shadow_mode || policyInShadow;
  const globs = rule.tool_name_glob === undefined ? [] : [rule.tool_name_glob].flat();
  // A rule reaches model calls only by naming them, or as a cap on a run's whole cost or depth.
  const coversAllModels = globs.length === 0 && limit !== undefined && limit.unit !== 'calls';
  const mustChange = stateless && verdict === 'sanitize' && !rule.args_match?.clauses.length ? rewrite : undefined;
  const speaksUnchanged = mustChange !== undefined && globs.length > 0 && !rule.egress && rule.preset === undefined;
  const compiled: CompiledRule = {
    ...{ rule, reach, shadow, stateless, speaksUnchanged },
    onlyAdds: (mustChange !== undefined && !speaksUnchanged) || (rule.preset !== undefined && verdict !== 'allow'),
    finding: shadow ? shadowed(finding) : finding,
    conceal: rewrite,
    namesTool: globs.length === 0 ? () => true : compileToolGlob(globs, verdict === 'allow'),
    namesModel: coversAllModels
      ? () => true
      : compileToolGlob(
          globs.filter((glob) => /^model:/i.test(glob)),
          true,
        ),
    covers: compileCoverage(rule),
    matcher: compileMatcher(egress?.new ? { ...rule, egress: undefined } : rule, mustChange),
    hostLists: egress?.new
      ? { allows: compileHostList(egress.allow ?? []), denies: compileHostList(egress.deny ?? []) }
      : undefined,
    sequence: sequence && compileSequence(sequence, rule),
    stepMatchers: compileStepMatchers(sequence?.steps ?? []),
    budget: undefined,
  };
  compiled.budget = limit && compileBudget(rule, compiled, limit);
  return compiled;
}

/** Any change reloads the whole configuration, and patterns are slow to compile. */
const compiledRules = new LRUCache<string, CompiledRule>({ max: 20_000 });

export function compileRule(rule: Rule, policy: Policy, reach: Reach): CompiledRule {
  const identity = JSON.stringify([rule, policy.shadow_mode, reach]);
  let compiled = compiledRules.get(identity);
  if (!compiled) compiledRules.set(identity, (compiled = compile(rule, policy.shadow_mode, reach)));
  return compiled;
}
