import { type Clause, type Comparison, type Conditions, RULE_BLOCKS, type RuleSpec } from '../model/rule-types';
import { globMistake } from '../values/glob-mistake';

type Place = (string | number)[];

export interface Mistake {
  path: Place;
  message: string;
}

const IN_CURLY_QUOTES = /^[‘“„«][^]*[’”“»]$/;
const CURLY_QUOTES = 'has curly quotes around it, which would be part of the text; use straight ones, or none';

export function* walkClauses(clause: Clause, path: Place): Generator<[Clause, Place]> {
  yield [clause, path];
  if ('not' in clause) yield* walkClauses(clause.not, [...path, 'not']);
  if ('any' in clause)
    for (const [index, child] of clause.any.entries()) yield* walkClauses(child, [...path, 'any', index]);
  if ('all' in clause)
    for (const [index, child] of clause.all.entries()) yield* walkClauses(child, [...path, 'all', index]);
}

/** Checks a value, or each item of a list. */
function* each(value: unknown, path: Place, check: (text: string) => string | undefined): Generator<Mistake> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* each(item, [...path, index], check);
  const message = typeof value === 'string' ? check(value) : undefined;
  if (message) yield { path, message };
}

const quoted = (text: string): string | undefined => (IN_CURLY_QUOTES.test(text) ? CURLY_QUOTES : undefined);

const pathMistake = (path: string): string | undefined =>
  /[,|]\$\./.test(path) ? 'names several paths; give each by itself' : quoted(path);

const idMistake = (id: string): string | undefined =>
  /^[\s\p{Cf}]|[\s\p{Cf}]$/u.test(id) ? 'begins or ends with a space or an invisible character; remove it' : quoted(id);

function* comparisonMistakes({ path, op, value }: Comparison, place: Place): Generator<Mistake> {
  const at = [...place, 'value'];
  yield* each(path, [...place, 'path'], pathMistake);
  yield* each(value, at, quoted);
  if (op === 'contains' && value === null) yield { path: at, message: 'is null; give the text to look for' };
  if (op === 'regex' && /^\/\^[^]*\/[a-z]*$|^\/[^]*\$\/[a-z]*$/.test(String(value)))
    yield { path: at, message: 'has slashes around it; remove them, and use ignore_case for the flag i' };
}

function* conditionMistakes({ args_match, effects }: Conditions, place: Place): Generator<Mistake> {
  for (const [index, top] of args_match?.clauses.entries() ?? [])
    for (const [clause, path] of walkClauses(top, [...place, 'args_match', 'clauses', index]))
      if ('path' in clause) yield* comparisonMistakes(clause, path);
  for (const [index, effect] of effects?.entries() ?? []) {
    for (const field of ['program', 'words', 'target'] as const)
      yield* each(effect[field], [...place, 'effects', index, field], quoted);
    yield* each(effect.program, [...place, 'effects', index, 'program'], (program) =>
      program.includes(',') ? 'names several programs in one glob; give each as an item of the list' : undefined,
    );
  }
}

function* inboundMistakes(rule: RuleSpec): Generator<Mistake> {
  const needsCall = [
    rule.args_match?.clauses.length && 'args_match',
    rule.effects?.length && 'effects',
    rule.verdict === 'sanitize' && 'sanitize',
    rule.egress?.new && 'egress.new',
    RULE_BLOCKS.find((block) => block !== 'egress' && rule[block]),
  ].find(Boolean);
  if (!needsCall) return;
  const message = `is inbound, where tools are only offered, so ${needsCall} never applies; remove it, or choose response`;
  yield { path: ['surface'], message };
}

/** What can be run, but is surely not what its author meant, whatever the workspace holds. */
export function* mistakesIn(rule: RuleSpec): Generator<Mistake> {
  yield* each(rule.tool_name_glob, ['tool_name_glob'], globMistake);
  yield* conditionMistakes(rule, []);
  for (const [index, step] of rule.sequence?.steps.entries() ?? []) {
    yield* each(step.match, ['sequence', 'steps', index, 'match'], globMistake);
    yield* conditionMistakes(step, ['sequence', 'steps', index]);
  }
  yield* each(rule.sanitize?.paths, ['sanitize', 'paths'], pathMistake);
  if (rule.on_limit?.action === 'clamp') yield* each(rule.on_limit.path, ['on_limit', 'path'], pathMistake);
  for (const list of ['keys', 'agents'] as const) yield* each(rule.only?.[list], ['only', list], idMistake);
  for (const [index, exception] of rule.except?.entries() ?? [])
    for (const field of ['key_id', 'agent_id'] as const)
      yield* each(exception[field], ['except', index, field], idMistake);
  if (rule.surface === 'inbound') yield* inboundMistakes(rule);
}
