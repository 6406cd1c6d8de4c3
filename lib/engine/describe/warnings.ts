import type { ToolSpec } from '../model/config-types';
import { type Clause, type Comparison, hasConditions, RULE_BLOCKS, type RuleSpec } from '../model/rule-types';
import { compileComparison } from '../rules/clauses';
import { compileToolGlob, type Glob } from '../values/glob';
import { isObject, parsePath } from '../values/json-path';
import { describePath } from './clauses';
import { mistakesIn } from './mistakes';

export interface Surroundings {
  tools: readonly ToolSpec[];
  /** The other rules of its policy. */
  siblings: readonly RuleSpec[];
  /** Absent where they are not known. */
  keyIds?: readonly string[];
  channelNames?: readonly string[];
  now: number;
}

const globsOf = (rule: RuleSpec): string[] => [rule.tool_name_glob ?? []].flat();
const isStateless = (rule: RuleSpec): boolean =>
  !rule.egress?.new && RULE_BLOCKS.every((block) => block === 'egress' || !rule[block]);

function toolTest(globs: string | string[], exact: boolean): (tool: ToolSpec) => boolean | undefined {
  const matches = compileToolGlob(globs, exact);
  return ({ tool_id, aliases }) => matches(tool_id) || (!exact && aliases?.some(matches));
}

export function toolsMatching<Tool extends ToolSpec>(
  tools: readonly Tool[],
  globs: string | string[],
  exact = false,
): Tool[] {
  return globs.length === 0 ? [] : tools.filter(toolTest(globs, exact));
}

function* globWarnings(rule: RuleSpec, { tools }: Surroundings): Generator<string> {
  const steps = rule.sequence?.steps.map(({ match }) => match) ?? [];
  const exact = rule.verdict === 'allow';
  for (const glob of new Set([...globsOf(rule), ...steps])) {
    // A preset's patterns wait for tools that may be registered later.
    if (rule.preset && glob.includes('*')) continue;
    if (tools.length === 0 || /^model:/i.test(glob) || tools.some(toolTest(glob, exact))) continue;
    const [aliased] = toolsMatching(tools, glob);
    yield aliased
      ? `${glob} matches only another name of ${aliased.tool_id}, and an allow has to give the id.`
      : `${glob} matches no registered tool.`;
  }
  const completing = toolsMatching(tools, steps.slice(-1));
  if (rule.tool_name_glob && completing.length > 0 && toolsMatching(completing, rule.tool_name_glob).length === 0)
    yield 'No registered tool matches both the tool list and the last step, so the chain never completes.';
}

/** The comparisons that must all hold. */
function required(clauses: Clause[]): Comparison[] {
  return clauses.flatMap((clause) => ('path' in clause ? clause : 'all' in clause ? required(clause.all) : []));
}

/** Looks for a value that passes them all among those that could: the listed ones, or those around the bounds. */
function contradict(comparisons: Comparison[]): boolean {
  const demands = comparisons.filter(({ op, value }) => op !== 'exists' || value !== false);
  if (demands.length > 0 && demands.length < comparisons.length) return true;
  const listing = demands.find(({ op, ignore_case }) => (op === 'eq' || op === 'in') && !ignore_case);
  const bounds = demands.flatMap(({ op, value }) => (/^[gl]te?$/.test(op) ? (value as number) : []));
  const around = bounds.flatMap((a) => [a - 1, a + 1, ...bounds.map((b) => (a + b) / 2)]);
  const candidates = listing
    ? listing.op === 'in'
      ? (listing.value as unknown[])
      : [listing.value]
    : bounds.length > 0
      ? around
      : undefined;
  const tests = demands.map((comparison) => compileComparison({ ...comparison, path: '$.value' }));
  return candidates?.every((value) => tests.some((test) => test({ value }) === false)) ?? false;
}

function* clauseWarnings(rule: RuleSpec, { tools }: Surroundings): Generator<string> {
  const comparisons = required(rule.args_match?.clauses ?? []);
  if (comparisons.length === 0) return;
  const declared = toolsMatching(tools, globsOf(rule)).map(({ input_schema }) => input_schema?.properties);
  for (const path of new Set(comparisons.map((comparison) => comparison.path))) {
    const steps = parsePath(path);
    const isSingle = steps.every(({ key, deep }) => key !== undefined && !deep);
    if (isSingle && contradict(comparisons.filter((comparison) => comparison.path === path)))
      yield `No value of ${describePath(path)} meets all of its conditions.`;
    const name = steps[0]?.deep ? undefined : steps[0]?.key;
    if (
      name !== undefined &&
      declared.length > 0 &&
      declared.every((fields) => isObject(fields) && !Object.hasOwn(fields, name))
    )
      yield `No tool that it covers has an argument named ${name} in its input schema.`;
  }
}

/** Each `allow` is asked about every other rule of its policy. */
const coverage = new WeakMap<RuleSpec, Glob>();

function hides(other: RuleSpec, rule: RuleSpec): boolean {
  const isLive = other.enabled && !other.shadow_mode && other.verdict === 'allow' && other.priority < rule.priority;
  const isConditional = hasConditions(other) || other.egress || other.only || other.except?.length || other.surface;
  if (!isLive || isConditional || !isStateless(other)) return false;
  const allowed = globsOf(other).length > 0 ? globsOf(other) : ['*'];
  // `?` would also match a `*` in the other glob, which stands for far more.
  const covers =
    coverage.get(other) ??
    compileToolGlob(
      allowed.filter((glob) => !glob.includes('?')),
      true,
    );
  coverage.set(other, covers);
  return (globsOf(rule).length > 0 ? globsOf(rule) : ['*']).every(covers);
}

function* blockWarnings(rule: RuleSpec, { tools, siblings, now }: Surroundings): Generator<string> {
  const { egress, after_reading } = rule;
  if (egress && !egress.deny?.length && (egress.allow?.length ? egress.allow.includes('*') : !egress.new))
    yield 'Its lists leave no destination to match.';
  if (rule.effects?.some(({ kind = 'run', words }) => words && kind !== 'run'))
    yield 'Only the effect of running a program has words, so a condition on words needs the kind run.';
  if (rule.effects?.some((condition) => condition.with?.some((trait) => condition.without?.includes(trait))))
    yield 'A condition both asks for a trait and rules it out.';
  if (rule.verdict === 'allow' && !isStateless(rule))
    yield 'An allow makes an exception only to per-call rules, so here it has no effect.';
  if (
    after_reading &&
    !tools.some(({ data_classification: held }) =>
      after_reading.data_classes.some((name) => name.toLowerCase() === held?.toLowerCase()),
    )
  )
    yield 'No registered tool has any of these data classes.';
  const exception = isStateless(rule) && siblings.find((other) => hides(other, rule));
  if (exception) yield `"${exception.label}" runs first and allows every call that this rule covers.`;
  if (rule.except?.some(({ expires_at }) => expires_at && Date.parse(expires_at) <= now))
    yield 'An exception has expired and no longer applies.';
}

function* nameWarnings(rule: RuleSpec, { keyIds, channelNames }: Surroundings): Generator<string> {
  for (const { path, message } of mistakesIn(rule)) yield `${path.join('.')} ${message}.`;
  const keys = [...(rule.only?.keys ?? []), ...(rule.except ?? []).flatMap(({ key_id }) => key_id ?? [])];
  for (const id of new Set(keys)) if (keyIds && !keyIds.includes(id)) yield `No key has the id ${id}.`;
  const channel = rule.approval?.channel;
  if (channel && channelNames?.every((name) => name.toLowerCase() !== channel.toLowerCase()))
    yield `No notification channel is named ${channel}, so the usual ones hear of its approvals.`;
}

/** Why a valid rule, or a part of it, may never match. */
export function warningsFor(rule: RuleSpec, surroundings: Surroundings): string[] {
  return [nameWarnings, globWarnings, clauseWarnings, blockWarnings].flatMap((check) => [...check(rule, surroundings)]);
}
