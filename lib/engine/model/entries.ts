import type { ReviewerMode, RiskTier } from './config-types';
import type { Outline, WrittenScript } from './effect';
import type { Planted } from './planted';
import type { SequenceSpec, Surface } from './rule-types';
import type { ReasonCode, Verdict } from './verdict';

/** `full`, `held`, `answer` and `context` are encrypted. `definition` is an offered tool, `fingerprints` provenance; the rest are redacted. */
export type PayloadKind =
  'arguments' | 'full' | 'error' | 'held' | 'answer' | 'fingerprints' | 'definition' | 'reply' | 'context' | 'reason';

interface Position {
  /** The entry format's version. */
  v: 1;
  /** Position in the workspace's log, from 1. */
  seq: number;
  /** Runs backwards along the log only where the clock was set back. */
  at: number;
  /** When that happened, on each entry until the clock reaches the time that it had shown. */
  clock_set_back_at?: number;
  /** Keyed digests of the entry's deletable payloads. */
  payloads?: Partial<Record<PayloadKind, string>>;
}

/** Who is asking, after the key has overruled the request. */
export interface Caller {
  key_id: string;
  /** Set on a rotated key: what it counts under. */
  lineage_id?: string;
  policy_id?: string;
  run_id?: string;
  conversation_id?: string;
  user_id?: string;
  tenant_id?: string;
  /** The tenant is the key's own, so the ids that this caller names are private to it. */
  tenant_bound?: true;
  team?: string;
  service_account?: string;
  agent_id?: string;
  agent_version?: string;
  prompt_version?: string;
  model?: string;
}

export interface Match {
  /** A rule's id, or the name of a built-in check such as `scope` or `risk_tier`. */
  rule_id: string;
  label: string;
  verdict: Verdict;
  reason_code: ReasonCode;
  /** What it would have said, had it been enforced. */
  shadow_verdict?: Verdict;
  /** It asked for approval, and an approval or a break-glass bypass answered. */
  waived?: true;
  /** Never holds argument values. */
  detail?: string;
  /** Kept with the match, so the trace can mark the chain after the rule is gone. */
  sequence?: SequenceSpec;
}

export interface ApprovalTerms {
  expires_at: number;
  /** Digests of the call as sent, as edited and as sanitized. */
  call_digests: string[];
  /** What approving waives. */
  waivers: string[];
  /** The cost that the approver saw. */
  cost_micros: number;
  requesters: string[];
  /** A decider who is not an Admin must be on every list. */
  approvers?: string[][];
  channels?: string[];
  allow_edit: boolean;
  requester_may_confirm: boolean;
  independent: boolean;
  /** Raised for a permission prompt on the user's machine. No other route can join or redeem it. */
  prompted?: true;
  /** The held arguments are an approver's edit, and run in place of those sent. */
  edited?: true;
  /** An approval of the same call that a new match made insufficient; it is used up with this one. */
  replaces?: string;
  /** Set on a hold of the kind that a reviewer may release: the reviewer's mode, or why it was not asked. */
  review?: ReviewerMode | 'off' | 'capped';
}

export interface DecisionEntry extends Position, Caller {
  type: 'decision';
  /** Absent for a tool call. A model call's `tool_name` is `model:<name>`. */
  kind?: 'offer' | 'model';
  surface: Surface;
  /** The canonical id. */
  tool_name: string;
  /** The name as sent, where it differs. */
  wire_name?: string;
  call_id?: string;
  parent_call_id?: string;
  /** Counts the run's tool calls from 1, whatever their verdict. */
  call_number?: number;
  /** The run's previous tool call, where it was of another tool. */
  from_tool?: string;
  verdict: Verdict;
  shadow_verdict?: Verdict;
  reason_code: ReasonCode;
  /** Absent when nothing matched; `reasonOf` gives the sentence. */
  matches?: Match[];
  unknown_tool?: true;
  risk_tier?: RiskTier;
  data_classification?: string;
  registry_version: number;
  schema_hash?: string;
  server_url?: string;
  execution_type?: string;
  egress?: true;
  /** Hosts and recipient domains; `?` is one that could not be read. */
  destinations?: string[];
  /** One of them was new to the workspace. Logged only while some rule asks about that. */
  new_destination?: true;
  /** What its commands, code or SQL would do that is of note. */
  effects?: Outline[];
  /** Files that it writes and that the run may start later. */
  scripts?: WrittenScript[];
  /** Keyed digest of the tool and the arguments to be run. */
  args_digest: string;
  /** The logged arguments are not the whole of what was sent. */
  redacted?: true;
  /** Reserved if the call was let through. On a call that another surface saw first, only what it adds to `covered_micros`. */
  cost_micros?: number;
  /** The registered price, below which it never settles. */
  price_micros?: number;
  unpriced?: true;
  /** It began a turn of the agent's loop. */
  turn?: true;
  /** Matcher ids of the rules and steps whose conditions held. */
  hits?: string[];
  /** Those of `hits` that held only because a value could not be compared. */
  unsure?: string[];
  planted?: Planted[];
  /** The position of the same call, already counted on another surface. Logs fix this field's name. */
  twin_of?: number;
  /** The part of its cost that the first surface reserved. */
  covered_micros?: number;
  /** The first surface did not know that it was egress. */
  newly_egress?: true;
  /** The approval that holds it, that it redeemed, whose allowance it used, or whose rejection it was told. */
  approval_id?: string;
  /** Set on the decision that raised the approval. */
  approval?: ApprovalTerms;
  /** Set on a call that an approval let through. */
  approved?: {
    by: string;
    at: number;
    waivers: string[];
    edited?: true;
    repeat?: true;
    replaces?: string;
    /** On the agent's word that its user said yes: the call has run and counts, and nothing follows from it. */
    at_prompt?: true;
  };
  bypassed?: true;
  /** It was reported only after it had run, and would not have been let through. */
  ran_anyway?: true;
  /** Approvals of this same call, which went ahead without them. They can no longer be decided or redeemed. */
  overtakes?: string[];
  grants?: { cell: string; amount: number }[];
  drops_to_read_only?: true;
  idempotency?: { cell: string; body_digest: string };
}

export interface TokenUsage {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
  reasoning_tokens?: number;
  /** The provider did not report it, as on an aborted stream. */
  estimated?: boolean;
}

/** The parts of a decision that say which budgets it counted in. */
export type Charge = Caller & Pick<DecisionEntry, 'kind' | 'surface' | 'tool_name' | 'hits' | 'at'>;

export interface ResultEntry extends Position, Caller {
  type: 'result';
  /** Absent for content that reached the run with no decision of ours. */
  decision_seq?: number;
  kind?: 'model';
  tool_name: string;
  call_number?: number;
  outcome: 'ok' | 'error';
  /** Keyed digests of a call and of the output with which it succeeded, which tell polling from a retry loop. */
  digests?: { call: string; output: string };
  latency_ms?: number;
  retries?: number;
  usage?: TokenUsage;
  rollback_ref?: string;
  /** Set on the one result that settled the cost. The ledger is the sum of reservations and `delta_micros`. */
  settlement?: { seq: number; cost_micros: number; delta_micros: number; charge: Charge };
}

export interface MessageEntry extends Position, Caller {
  type: 'message';
  run_id: string;
  role: 'user' | 'system';
  length: number;
}

/** The `by` of the reviewer's steps. */
export const REVIEWER = 'reviewer';

export const REVIEW_DECISIONS = ['release', 'hold'] as const;

/** Its reason may retell the user's words, so it is the entry's `reason` payload, which can be erased. */
export interface Review {
  model?: string;
  /** Absent when the model was not asked, failed, or answered in the wrong form. */
  decision?: (typeof REVIEW_DECISIONS)[number];
  cost_micros?: number;
  usage?: TokenUsage;
  latency_ms?: number;
  simulated?: true;
}

export interface ApprovalEntry extends Position {
  type: 'approval';
  approval_id: string;
  /** A review that releases the call is `approved`, and any other `reviewed`. */
  step: 'approved' | 'rejected' | 'clarify' | 'replied' | 'reviewed';
  /** An approver's email, or for the agent's own steps the requester or key. */
  by: string;
  /** The approval was raised for a permission prompt. */
  prompted?: true;
  /** Confirmed by its requester and not by an independent approver. */
  by_requester?: true;
  comment?: string;
  key_id: string;
  run_id?: string;
  tool_name: string;
  channels?: string[];
  /** Digests of the call as the approver edited it; the arguments are this entry's `held` payload. */
  edited_digest?: string;
  /** Keyed digest of the tool and the edited arguments, comparable with a decision's `args_digest`. */
  args_digest?: string;
  /** An earlier approval of the same call, which a rejection closes too. */
  closes?: string;
  /** On a rejection: what approving would have waived, which the reviewer may no longer waive in this run. */
  refuses?: string[];
  /** When the approval now lapses. */
  expires_at?: number;
  /** Further calls of this tool that the run may make on this approval. */
  repeat?: { cell: string; calls: number; waivers: string[]; until: number };
  review?: Review;
  /** The reviewer leaves the call to people, who are told of it only now. */
  handed_over?: Pick<DecisionEntry, 'risk_tier' | 'agent_id' | 'tenant_id'> & { held_by: string[] };
}

export interface ConfigChange {
  /** `create`, `update`, `delete`, or a verb of the resource's own such as `revoke`. */
  action: string;
  resource: string;
  resource_id: string;
  name: string;
  before?: unknown;
  after?: unknown;
  /** It lowers a protection, which notifies. */
  weakens?: boolean;
}

export interface Author {
  user_id?: string;
  /** A member's email, or `sluice` for the system. */
  email: string;
  token_id?: string;
}

export interface ConfigEntry extends Position, ConfigChange {
  type: 'config';
  actor: Author;
}

export interface AnomalyEntry extends Position {
  type: 'anomaly';
  anomaly_id: string;
  kind: string;
  severity: string;
  summary: string;
  /** The finding was logged before, and has since become more severe. */
  escalated?: true;
  /** The feed or the finding was snoozed, or the spike was expected, so nobody is notified. */
  snoozed?: true;
  tool_name: string;
  from_tool?: string;
  destination?: string;
  key_id?: string;
  run_id?: string;
  conversation_id?: string;
}

/** Something worth keeping that changes no verdict: a payload read, an export, an erasure, an MCP resource read. */
export interface NoteEntry extends Position, Partial<Caller> {
  type: 'note';
  action: string;
  summary: string;
  actor?: Author;
  surface?: Surface;
  details?: Record<string, unknown>;
}

export type Entry = DecisionEntry | ResultEntry | MessageEntry | ApprovalEntry | ConfigEntry | AnomalyEntry | NoteEntry;

/** An entry before the log has given it a place. */
export type Draft<E extends Entry = Entry> = E extends Entry ? Omit<E, keyof Position> : never;
