import { z } from 'zod';
import { isObject, type JsonObject } from '@/lib/engine/values/json-path';
import { type Clause, DETECTORS, OPERATORS, PRINCIPALS, SURFACES } from '@/lib/engine/model/rule-types';
import { EFFECT_KINDS, TRAITS } from '@/lib/engine/model/effect';
import { VERDICTS } from '@/lib/engine/model/verdict';
import { identifier, usd } from './common';
import { LIMITS } from './limits';

export const DEFAULT_PRIORITY = 100;
const YEAR_SECONDS = 366 * 86_400;

const listOf = <Item extends z.ZodType>(item: Item, max = 100): z.ZodArray<Item> => z.array(item).max(max);
const shapedLike = (example: string): { error: z.core.$ZodErrorMap } => ({
  error: ({ code }) => (code === 'invalid_type' ? `must look like ${example}` : undefined),
});
export const text = (max: number): z.ZodString => z.string().trim().min(1, 'must not be empty').max(max);

export const argumentPath = text(500).describe('Such as $.to, $.items[*].id or $..url');
const glob = text(LIMITS.idLength);
const per = z.enum(PRINCIPALS).optional();
const window = z
  .int()
  .min(0)
  .max(YEAR_SECONDS, 'must be at most a year; 0 means no time bound')
  .describe('0 means no time bound');

type ArgumentsMatch = { clauses: Clause[] };

/** One object in place of a union, so that an error names the field at fault. `checkRule` tells the forms apart. */
const clauseSchema: z.ZodType<Clause, Clause> = z.lazy(
  () =>
    z
      .strictObject({
        path: argumentPath,
        op: z.enum(OPERATORS),
        value: z.unknown(),
        ignore_case: z.boolean(),
        as_text: z.boolean().describe('Joins whatever is at the path into one line'),
        any: listOf(clauseSchema).min(1),
        all: listOf(clauseSchema).min(1),
        not: z.preprocess((inner) => (Array.isArray(inner) ? { all: inner } : inner), clauseSchema),
      })
      .partial() as z.ZodType as z.ZodType<Clause, Clause>,
);

/** An `any`, `all` or `not` given in place of the list, or beside it, is one more clause. */
function intoClauses(match: ArgumentsMatch): ArgumentsMatch {
  if (!isObject(match)) return match;
  const { any, all, not, clauses = [], ...unknown } = match as JsonObject;
  const more = Object.entries({ any, all, not }).flatMap(([name, inner]) =>
    inner === undefined ? [] : { [name]: inner },
  );
  return more.length > 0 && Array.isArray(clauses) ? { ...unknown, clauses: [...clauses, ...more] as Clause[] } : match;
}

const argumentsMatchSchema = z.preprocess(intoClauses, z.strictObject({ clauses: listOf(clauseSchema) }));

const globList = (description: string): z.ZodArray<z.ZodString> =>
  z
    .array(text(500), shapedLike('["…"]'))
    .min(1)
    .max(100)
    .describe(`${description}. Globs; one that starts with ! rules out`);
const traits = listOf(z.enum(TRAITS)).min(1);

const effectsSchema = z
  .array(
    z
      .strictObject({
        kind: z.enum(EFFECT_KINDS),
        program: globList('Such as git, or git push'),
        words: globList('A word after the program'),
        target: globList('The path, host, package or recipient'),
        with: traits,
        without: traits,
      })
      .partial(),
    shapedLike('[{"kind": "delete", "with": ["outside"]}]'),
  )
  .max(100)
  .describe('Matches a call with an effect that fits any of them. For an allow, every effect must fit one');

export const approvalOptionsSchema = z
  .strictObject({
    approvers: listOf(
      text(320)
        .toLowerCase()
        .regex(/^(\S+@\S+|group:\S.*)$/, "must be a member's email, or group: and a group's name"),
    ),
    channel: text(200).describe('The name of a notification channel'),
    expires_in_seconds: z
      .int()
      .min(1)
      .max(7 * 86_400),
    allow_edit: z.boolean(),
    independent: z.boolean().describe('Someone other than the requester must decide'),
  })
  .partial();

const onLimitSchema = z.discriminatedUnion(
  'action',
  [
    z.strictObject({ action: z.literal('ask'), allowance: z.number().positive().max(1e9) }),
    z.strictObject({ action: z.literal('clamp'), path: argumentPath, max: z.number() }),
    z.strictObject({ action: z.literal('defer') }),
    z.strictObject({ action: z.literal('read_only') }),
  ],
  'needs an action: ask, clamp, defer or read_only',
);

const exceptionSchema = z.strictObject({
  key_id: identifier.optional(),
  agent_id: identifier.optional(),
  reason: text(1000),
  expires_at: z.iso
    .datetime({ offset: true, error: 'must be an RFC 3339 time, such as 2030-01-31T09:00:00Z' })
    .optional(),
});

const stepSchema = z.strictObject({
  match: glob,
  min_count: z.int().min(1).max(LIMITS.sequenceMinCount).optional(),
  egress: z
    .literal([true, false, 'new'], 'must be true, false, or "new" for a destination that is new to the workspace')
    .optional(),
  args_match: argumentsMatchSchema.optional(),
  effects: effectsSchema.optional(),
});

const hosts = listOf(text(300), 5000).optional();

/** Every field with no defaults, as a patch and an answer need them. */
export const ruleShape = {
  label: text(200),
  verdict: z.enum(VERDICTS),
  priority: z.int().min(-1e9).max(1e9).describe('Lower runs first'),
  enabled: z.boolean(),
  shadow_mode: z.boolean(),
  notes: z.string().max(5000).optional(),
  preset: identifier.optional(),
  only: z
    .strictObject(
      { keys: listOf(identifier, 1000).optional(), agents: listOf(identifier, 1000).optional() },
      shapedLike('{"keys": ["key_…"], "agents": ["…"]}'),
    )
    .optional(),
  except: z.array(exceptionSchema, shapedLike('[{"key_id": "key_…", "reason": "…"}]')).max(1000).optional(),
  surface: z.enum(SURFACES).optional(),
  tool_name_glob: z
    .union([glob, listOf(glob).min(1)], `must be a glob of 1 to ${LIMITS.idLength} characters, or a list of up to 100`)
    .optional(),
  args_match: argumentsMatchSchema.optional(),
  effects: effectsSchema.optional(),
  sanitize: z
    .strictObject({
      detectors: listOf(z.enum(DETECTORS)),
      paths: listOf(argumentPath),
      patterns: listOf(z.string().min(1)),
    })
    .partial()
    .optional(),
  approval: approvalOptionsSchema.optional(),
  on_limit: onLimitSchema.optional(),
  egress: z.strictObject({ allow: hosts, deny: hosts, new: z.boolean().optional() }).optional(),
  sequence: z
    .strictObject({ window_seconds: window.default(0), per, steps: listOf(stepSchema, LIMITS.sequenceSteps).min(1) })
    .optional(),
  rate_limit: z.strictObject({ max_calls: z.int().min(0).max(1e9), window_seconds: window.default(0), per }).optional(),
  cap_cost: z.strictObject({ max_usd: usd, window_seconds: window.optional(), per }).optional(),
  max_depth: z.strictObject({ turns: z.int().min(1).max(1e6) }).optional(),
  provenance: z.strictObject({}).optional(),
  after_reading: z.strictObject({ data_classes: listOf(text(100)).min(1) }).optional(),
};

/** The shape alone. `ruleSpecSchema` also compiles the patterns, with libraries too large for every page to load. */
export const ruleFieldsSchema = z.strictObject({
  ...ruleShape,
  priority: ruleShape.priority.default(DEFAULT_PRIORITY),
  enabled: ruleShape.enabled.default(true),
  shadow_mode: ruleShape.shadow_mode.default(false),
});
