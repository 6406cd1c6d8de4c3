import { ApiError, type FieldProblem } from '@/lib/contracts/errors';
import { DEFAULT_PRIORITY } from '@/lib/contracts/rule-fields';
import { isBudget, ruleSpecSchema, VERDICT_AT_LIMIT } from '@/lib/contracts/rule-spec';
import { newRuleSchema, type RuleView } from '@/lib/contracts/rules';
import { assertSound, validate } from '@/lib/contracts/validate';
import { RULE_BLOCKS, type RuleSpec } from '@/lib/engine/model/rule-types';

/** A rule being written: any text may still be empty, and any number missing. */
export type Draft = RuleSpec & { policy_id?: string };
export type Kind = 'call' | (typeof RULE_BLOCKS)[number];

export const BLANK_DRAFT: Draft = {
  label: '',
  verdict: 'deny',
  priority: DEFAULT_PRIORITY,
  enabled: true,
  shadow_mode: false,
};

const NEW_BLOCKS: Record<Kind, Partial<RuleSpec>> = {
  call: {},
  egress: { egress: {} },
  sequence: { sequence: { window_seconds: 600, steps: [{ match: '' }, { match: '' }] } },
  rate_limit: { rate_limit: { max_calls: 10, window_seconds: 60 } },
  cap_cost: { cap_cost: { max_usd: 5 } },
  max_depth: { max_depth: { turns: 25 } },
  provenance: { provenance: {} },
  after_reading: { after_reading: { data_classes: [] } },
};

/** In the order that the JSON tab shows: the database does not keep one. */
export function draftOf({
  id: _id,
  summary: _summary,
  warnings: _warnings,
  created_at: _created,
  updated_at: _updated,
  ...rule
}: RuleView): Draft {
  return { ...BLANK_DRAFT, ...rule };
}

export function kindOf(draft: Draft): Kind {
  return RULE_BLOCKS.find((block) => draft[block]) ?? 'call';
}

/** Drops the options that the verdict or kind has no use for, since the form no longer shows them. */
function withoutUnused(draft: Draft): Draft {
  const next = { ...draft };
  if (next.verdict !== 'pending_approval') next.approval = undefined;
  if (next.verdict !== 'sanitize' && next.verdict !== 'pending_approval') next.sanitize = undefined;
  if (next.on_limit && (!isBudget(next) || VERDICT_AT_LIMIT[next.on_limit.action] !== next.verdict))
    next.on_limit = undefined;
  return JSON.parse(JSON.stringify(next)) as Draft;
}

/** The rule that the form shows, out of all that was typed into it under any kind or verdict. */
export function draftOfKind(typed: Draft, kind: Kind): Draft {
  const otherKinds = RULE_BLOCKS.filter((block) => block !== kind).map((block) => [block, undefined]);
  const isNew = kind !== 'call' && !typed[kind];
  return withoutUnused({ ...typed, ...Object.fromEntries(otherKinds), ...(isNew && NEW_BLOCKS[kind]) });
}

export interface Checked {
  spec?: RuleSpec;
  problems: FieldProblem[];
}

/** The server's own checks. The name is left to the form, so that an unnamed rule can be tried. */
export function check({ policy_id: _policyId, ...draft }: Draft): Checked {
  try {
    return { spec: validate(ruleSpecSchema, { ...draft, label: draft.label.trim() || 'This rule' }), problems: [] };
  } catch (error) {
    if (error instanceof ApiError) return { problems: error.details as FieldProblem[] };
    throw error;
  }
}

/** Throws when the text is not a rule that the form could show whole. What is merely unfinished passes. */
export function parseDraft(text: string): Draft {
  const value: unknown = JSON.parse(text);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new Error('A rule is a JSON object.');
  assertSound(value);
  const draft = { ...BLANK_DRAFT, ...value };
  const issues = newRuleSchema.safeParse(draft, { reportInput: true }).error?.issues ?? [];
  const misshapen = issues.some((issue) =>
    issue.code === 'invalid_type'
      ? issue.input !== undefined || issue.expected === 'array'
      : ['unrecognized_keys', 'invalid_value', 'invalid_union'].includes(issue.code),
  );
  if (misshapen) validate(newRuleSchema, draft);
  // The form shows one kind of rule, and only the options that its verdict uses.
  const hidden =
    Object.keys(draft).length > Object.keys(withoutUnused(draft)).length ||
    RULE_BLOCKS.filter((block) => draft[block]).length > 1;
  if (hidden)
    throw new Error(
      check(draft)
        .problems.map(({ field, message }) => `${field}: ${message}`)
        .join('; '),
    );
  return draft;
}
