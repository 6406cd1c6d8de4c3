import { z } from 'zod';
import { OVERTAKEN_BY } from '@/lib/engine/history/approval';
import { RISK_TIERS } from '@/lib/engine/model/config-types';
import { SURFACES } from '@/lib/engine/model/rule-types';
import { REASON_CODES } from '@/lib/engine/model/verdict';
import { timeOut } from './common';
import { matchSchema, verdictSchema } from './decisions';
import { reviewSchema } from './reviewer';

/** A `decision` is on a tool call, an `offer` on a tool shown to a model. */
export const EVENT_TYPES = [
  'decision',
  'model_call',
  'offer',
  'result',
  'message',
  'approval',
  'anomaly',
  'note',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

const text = z.string().optional();
const count = z.number().optional();
const flag = z.boolean().optional();

const resultSchema = z.object({
  id: z.string(),
  at: timeOut,
  outcome: z.enum(['ok', 'error']),
  error: text,
  latency_ms: count,
  retries: count,
  rollback_ref: text,
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_tokens: count,
      cache_write_tokens: count,
      reasoning_tokens: count,
      estimated: flag,
    })
    .optional(),
});

const approvalSchema = z.object({
  id: z.string(),
  state: z.string().describe('On a decision, the state now; on an approval event, the step that was taken'),
  by: text,
  at: timeOut.optional(),
  by_requester: flag,
  comment: text,
  edited: flag,
  overtaken_by: z.enum(OVERTAKEN_BY).optional().describe('Why the call went ahead without this approval'),
  approved_digest: text.describe('The keyed digest of the call that the approval let through'),
});

const plantedSchema = z.object({
  path: z.string(),
  sentence: z.string(),
  origin_id: text.describe('The decision whose result held the value'),
});

export const eventSchema = z.object({
  id: z.string().describe("A decision's is its decision_id"),
  seq: z.number().describe("The position in the workspace's log"),
  type: z.enum([...EVENT_TYPES, 'config']),
  at: timeOut,
  summary: text.describe('What happened, for events other than decisions'),
  actor: text,
  text: text.describe("A user's message while it is kept: for approvers, in a trace or the event's details"),

  key_id: text,
  key_name: text,
  policy_id: text,
  run_id: text,
  conversation_id: text,
  user_id: text,
  tenant_id: text,
  team: text,
  service_account: text,
  agent_id: text,
  agent_version: text,
  prompt_version: text,
  model: text,

  surface: z.enum(SURFACES).optional(),
  tool_name: text,
  wire_name: text.describe('The name as sent, where it differs'),
  call_id: text,
  parent_call_id: text,
  call_number: count,
  decision_id: text.describe('On a decision and on its result'),
  verdict: verdictSchema.optional(),
  allowed: flag,
  shadow_verdict: verdictSchema.optional(),
  reason_code: z.enum(REASON_CODES).optional(),
  reason: text,
  matches: z.array(matchSchema).optional(),
  planted: z.array(plantedSchema).optional(),
  unknown_tool: flag,
  bypassed: flag,
  ran_anyway: flag.describe('A hook reported that it ran, although Sluice had not let it through'),
  twin_of: text.describe('The same call, already counted on another surface'),

  risk_tier: z.enum(RISK_TIERS).optional(),
  data_classification: text,
  registry_version: count,
  schema_hash: text,
  server_url: text,
  execution_type: text,
  egress: flag,
  destinations: z.array(z.string()).optional(),
  would: z.array(z.string()).optional().describe('What its command, code or SQL would do that is of note, in words'),
  args_digest: text.describe('Keyed, so equal calls have equal digests within the workspace'),
  redacted: flag,
  arguments_preview: text.describe('The start of the redacted arguments'),
  cost_usd: count.describe('As settled, or else as reserved'),

  result: resultSchema.optional(),
  approval: approvalSchema.optional(),
  review: reviewSchema.optional(),
  anomaly: z.object({ id: z.string(), kind: z.string(), severity: z.string() }).optional(),
});
export type LogEvent = z.output<typeof eventSchema>;
export type LogEventRecord = z.input<typeof eventSchema>;

export const chainSchema = z.object({
  decision_id: z.string().describe('The call that completed it'),
  rule_id: z.string(),
  label: z.string(),
  verdict: verdictSchema,
  shadow_verdict: verdictSchema.optional(),
  window_seconds: z.number(),
  steps: z.array(
    z.object({
      match: z.string(),
      min_count: z.number(),
      egress: flag,
      new_destination: flag,
      condition: text.describe('What the step asks of arguments and effects, in words'),
      event_ids: z.array(z.string()).describe('Oldest first; fewer than min_count if some are no longer in the log'),
      in_other_runs: z.number(),
    }),
  ),
});
export type Chain = z.output<typeof chainSchema>;
