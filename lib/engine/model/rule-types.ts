import type { EffectKind, Trait } from './effect';
import type { Verdict } from './verdict';

export const SURFACES = ['api', 'inbound', 'response', 'mcp'] as const;
export type Surface = (typeof SURFACES)[number];

export const PRINCIPALS = ['key', 'run', 'conversation', 'user', 'tenant', 'agent', 'workspace'] as const;
export type Per = (typeof PRINCIPALS)[number];

export const OPERATORS = [
  'eq',
  'in',
  'contains',
  'glob',
  'regex',
  'gt',
  'gte',
  'lt',
  'lte',
  'cidr_match',
  'exists',
] as const;
export type Operator = (typeof OPERATORS)[number];

export const DETECTORS = ['secrets', 'payment', 'personal'] as const;
export type Detector = (typeof DETECTORS)[number];

export interface Comparison {
  /** `$.a.b`, `$.a[0]`, `$["a b"]`, with the wildcards `[*]`, `.*` and `..name`. */
  path: string;
  op: Operator;
  value?: unknown;
  ignore_case?: boolean;
  /** Joins whatever is at the path into one line, so `["rm", "-rf"]` reads as `rm -rf`. */
  as_text?: boolean;
}
export type Clause = Comparison | { any: Clause[] } | { all: Clause[] } | { not: Clause };

/** Fits an effect of which all its fields hold. The lists are globs, and one that starts with `!` rules out. */
export interface EffectCondition {
  kind?: EffectKind;
  /** `git` also covers `git push`. */
  program?: string[];
  /** The words after the program. */
  words?: string[];
  /** A path, a host, a package or a recipient. */
  target?: string[];
  with?: Trait[];
  without?: Trait[];
}

/** What a rule or a step asks of one call's content. */
export interface Conditions {
  args_match?: { clauses: Clause[] };
  /** Any of them is enough. */
  effects?: EffectCondition[];
}

/** With nothing named, secrets are redacted. The rule matches only a call that it changes. */
export interface SanitizeSpec {
  detectors?: Detector[];
  paths?: string[];
  patterns?: string[];
}

/** Hosts, host globs, addresses and CIDR ranges. `*` in `deny` matches all egress, to unknown destinations too. */
export interface EgressSpec {
  allow?: string[];
  deny?: string[];
  /** Every host that the workspace has reached counts as being in `allow`, so new destinations match. */
  new?: boolean;
}

export interface SequenceStep extends Conditions {
  match: string;
  min_count?: number;
  /** `new`: egress to a destination that is new to the workspace. */
  egress?: boolean | 'new';
}

export interface SequenceSpec {
  window_seconds: number;
  per?: Per;
  steps: SequenceStep[];
}

/** What a budget does at its limit, beyond its verdict. */
export type OnLimit =
  /** With `pending_approval`: approving grants this many more calls, dollars or turns. */
  | { action: 'ask'; allowance: number }
  /** With `sanitize`. */
  | { action: 'clamp'; path: string; max: number }
  /** With `deny`. */
  | { action: 'defer' }
  /** With `deny`: read-only tools go on, and the run stays read-only. */
  | { action: 'read_only' };

export interface ApprovalOptions {
  /** Members' emails. Admins can always decide. */
  approvers?: string[];
  /** The name of a notification channel. */
  channel?: string;
  expires_in_seconds?: number;
  allow_edit?: boolean;
  /** Someone other than the requester must decide, even where the tool or a hook would let them confirm. */
  independent?: boolean;
}

export interface Exception {
  key_id?: string;
  agent_id?: string;
  reason: string;
  /** RFC 3339. */
  expires_at?: string;
}

export interface RuleSpec extends Conditions {
  label: string;
  verdict: Verdict;
  priority: number;
  enabled: boolean;
  shadow_mode: boolean;
  notes?: string;
  /** The preset that the rule was made from. */
  preset?: string;
  /** Key ids and agent ids; a call by any of them is covered. */
  only?: { keys?: string[]; agents?: string[] };
  except?: Exception[];
  surface?: Surface;
  /** A list matches when any of its globs does. */
  tool_name_glob?: string | string[];
  sanitize?: SanitizeSpec;
  approval?: ApprovalOptions;
  on_limit?: OnLimit;

  egress?: EgressSpec;
  sequence?: SequenceSpec;
  rate_limit?: { max_calls: number; window_seconds: number; per?: Per };
  /** With no tool glob, model calls count too. */
  cap_cost?: { max_usd: number; window_seconds?: number; per?: Per };
  max_depth?: { turns: number };
  provenance?: Record<string, never>;
  /** Matches egress once the run has used a tool of one of these data classes. */
  after_reading?: { data_classes: string[] };
}

export interface Rule extends RuleSpec {
  id: string;
  policy_id: string;
}

/** A rule has at most one of these. */
export const RULE_BLOCKS = [
  'egress',
  'sequence',
  'rate_limit',
  'cap_cost',
  'max_depth',
  'provenance',
  'after_reading',
] as const;

export function hasConditions({ args_match, effects }: Conditions): boolean {
  return Boolean(args_match?.clauses.length || effects?.length);
}
