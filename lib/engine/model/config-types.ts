import type { ToolProfile } from './profile';
import type { ApprovalOptions, Rule } from './rule-types';
import type { Verdict } from './verdict';

export const RISK_TIERS = [
  'read_only',
  'reversible_write',
  'irreversible_write',
  'external_communication',
  'financial',
  'privileged',
] as const;
export type RiskTier = (typeof RISK_TIERS)[number];

/** The tiers that `by_risk` holds for a person. */
export const HIGH_RISK_TIERS: readonly RiskTier[] = [
  'irreversible_write',
  'external_communication',
  'financial',
  'privileged',
];

export const LOGGING_MODES = ['none', 'hashed', 'redacted', 'sampled', 'full'] as const;
export type LoggingMode = (typeof LOGGING_MODES)[number];

export type ApprovalPolicy = 'by_risk' | 'never' | 'always' | { after_calls_per_day: number };

/** Absent fields mean the contract's defaults. An empty `allowed_*` list restricts nothing. */
export interface ToolSpec {
  tool_id: string;
  display_name?: string;
  description?: string;
  aliases?: string[];
  owner_team?: string;
  on_call?: string;
  execution_type?: string;
  server_url?: string;
  input_schema?: Record<string, unknown>;
  risk_tier?: RiskTier;
  egress?: boolean;
  local_only?: boolean;
  data_classification?: string;
  allowed_tenants?: string[];
  allowed_teams?: string[];
  allowed_users?: string[];
  allowed_agent_versions?: string[];
  allowed_models?: string[];
  required_scopes?: string[];
  approval_policy?: ApprovalPolicy;
  approval?: ApprovalOptions & { requester_may_confirm?: boolean };
  default_timeout_ms?: number;
  cost_per_call_usd?: number;
  max_cost_per_call_usd?: number;
  max_calls_per_run?: number;
  logging_mode?: LoggingMode;
  /** How long payloads are kept, as `retentionDays` reads it: `30d`, `30_days`, `redacted_30_days`. */
  retention_policy?: string;
  rollback_owner?: string;
  rollback_instructions?: string;
  /** Read it through `profileOf`, which adds what the catalog knows. */
  profile?: ToolProfile;
  /** Short for a profile whose output is `trusted`. */
  trusted_output?: boolean;
  /** Provenance: paths of the arguments that are targets. */
  target_arguments?: string[];
}

export interface Tool extends ToolSpec {
  id: string;
  enabled: boolean;
  schema_hash?: string;
}

export interface Policy {
  id: string;
  name: string;
  is_default: boolean;
  default_verdict: Verdict;
  shadow_mode: boolean;
  inherit_default: boolean;
}

/** What a key may carry besides its scopes; all of it is enforced. */
export interface KeyOptions {
  /** These outrank what a request claims. */
  tenant_id?: string;
  user_id?: string;
  agent_id?: string;
  team?: string;
  service_account?: string;
  /** Denies every tool that is not registered as `read_only`. */
  read_only?: boolean;
  /** Clamps arguments such as `limit` and `page_size`. */
  max_rows?: number;
  /** Model and tool cost over a rolling day. */
  max_usd_per_day?: number;
  /** How long the relay and the MCP gateway wait for an approver. */
  hold_seconds?: number;
  /** `reply`: the relay answers at once that approval is pending. */
  on_hold?: 'wait' | 'reply';
  /** `continue`: the relay gives the model a denial as the call's result. Absent, it is `reply`. */
  on_deny?: 'continue' | 'reply';
  /** The first key of a rotation, so that a successor inherits its budgets, chains and exceptions. */
  lineage_id?: string;
}

export interface Key extends KeyOptions {
  id: string;
  name: string;
  scopes: string[];
  policy_id?: string;
  mode: 'enforce' | 'observe';
  expires_at?: number;
  revoked?: boolean;
  /** The member whose key it is, whatever they are called now. */
  member_id?: string;
  /** The groups of the member whom it acts for, in lower case. */
  groups?: string[];
}

export const REVIEWER_MODES = ['advise', 'release'] as const;
export type ReviewerMode = (typeof REVIEWER_MODES)[number];

export interface Settings {
  unknown_tools: 'deny' | 'pending_approval' | 'allow';
  timezone: string;
  /** Hosts and addresses that provenance never treats as planted. */
  trusted_destinations: string[];
  payload_retention_days: number;
  /** Null keeps decisions for good. */
  event_retention_days: number | null;
  /** For changes to the configuration. Null keeps them for good. */
  audit_retention_days: number | null;
  reviewer: { model: string; mode: ReviewerMode } | null;
  reviews_per_day: number;
  keep_context: boolean;
}

/** Whether a run's messages and results are kept for those who judge its holds. Choosing a reviewer consents to that. */
export function keepsContext({ keep_context, reviewer }: Settings): boolean {
  return keep_context || reviewer !== null;
}

export const DEFAULT_SETTINGS: Settings = {
  unknown_tools: 'deny',
  timezone: 'UTC',
  trusted_destinations: [],
  payload_retention_days: 30,
  event_retention_days: null,
  audit_retention_days: null,
  reviewer: null,
  reviews_per_day: 2000,
  keep_context: false,
};

export interface Freeze {
  id: string;
  target: 'run' | 'key' | 'user' | 'tool' | 'workspace';
  /** The id of the run, key, user or tool; empty for the workspace. */
  target_id: string;
  /** If the user is a member: all their names, in lower case. */
  aliases?: string[];
  reason: string;
}

export interface BreakGlass {
  until: number;
  reason: string;
  by: string;
}

/** Everything of a workspace's configuration that can change a verdict. */
export interface ConfigSource {
  workspace_id: string;
  registry_version: number;
  settings: Settings;
  policies: Policy[];
  rules: Rule[];
  tools: Tool[];
  keys: Key[];
  freezes: Freeze[];
  /** By member id: all that a key or a call may name them, in lower case. */
  member_names?: Record<string, string[]>;
  break_glass?: BreakGlass;
}
