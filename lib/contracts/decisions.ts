import { z } from 'zod';
import { RISK_TIERS } from '@/lib/engine/model/config-types';
import { REASON_CODES, VERDICTS } from '@/lib/engine/model/verdict';
import { identifier, jsonObject, usd } from './common';
import { endpoint } from './endpoint';
import { LIMITS } from './limits';

/** Clients in some languages send null for what they lack, and numbers for ids. */
const sentId = z.union(
  [z.string().max(LIMITS.idLength), z.int().transform(String), z.null()],
  `must be text of up to ${LIMITS.idLength} characters`,
);
const optionalId = sentId.transform((id) => id || undefined).optional();

function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | undefined, z.input<Schema> | null>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

/** An empty id is usually an unset variable, and would turn off whatever follows that id. */
const isFilled = (text: unknown): boolean => typeof text !== 'string' || text.trim() !== '';
const EMPTY = 'is empty; give a value, or leave it out';

const filledId = sentId
  .refine(isFilled, EMPTY)
  .transform((id) => id ?? undefined)
  .optional();

export const callContextSchema = z.strictObject({
  run_id: filledId,
  conversation_id: filledId,
  // A model's provider chooses these two, and some leave them empty.
  call_id: optionalId,
  parent_call_id: optionalId,
  user_id: filledId,
  tenant_id: filledId,
  agent_id: filledId,
  agent_version: filledId,
  prompt_version: filledId,
  model: filledId,
});
export type CallContext = z.output<typeof callContextSchema>;

const destination = z.string().max(8192);

export const evaluateRequestSchema = z.strictObject({
  tool_name: identifier,
  arguments: z.unknown().optional().describe('An object, or the JSON string that a model produced'),
  ...callContextSchema.shape,
  destination: optional(destination.refine(isFilled, EMPTY)).describe('The URL or host that the call will reach'),
  cwd: optional(z.string().max(4096)).describe('The folder that the call runs in, which tells what lies outside it'),
  cost_usd: optional(usd).describe('An estimate; never counts as less than the registered price'),
  approval_id: filledId,
  receipt: optional(z.boolean()).describe('Asks for a signed decision'),
});
export type EvaluateRequest = z.output<typeof evaluateRequestSchema>;

const emptyIdsAllowed = Object.fromEntries(Object.keys(callContextSchema.shape).map((name) => [name, optionalId]));

/** A call that another vendor's protocol or a file carried, where what it lacks may be empty. */
export const carriedCallSchema = z.object({
  ...evaluateRequestSchema.shape,
  ...(emptyIdsAllowed as Record<keyof CallContext, typeof optionalId>),
  destination: optional(destination),
});

export const verdictSchema = z.enum(VERDICTS);

export const matchSchema = z.object({
  rule_id: z.string(),
  label: z.string(),
  verdict: verdictSchema,
  reason_code: z.enum(REASON_CODES),
  shadow_verdict: verdictSchema.optional(),
  waived: z.literal(true).optional(),
  detail: z.string().optional(),
});

const heldSchema = z.object({
  id: z.string(),
  summary: z.string(),
  tool_id: z.string(),
  risk_tier: z.enum(RISK_TIERS),
  run_id: z.string().nullable(),
  requested_by_user: z.string().nullable(),
  redacted_arguments: jsonObject,
  expires_at: z.string(),
  requester_may_confirm: z.boolean(),
  independent: z.boolean().describe('A rule or the tool wants someone other than the requester to decide'),
  question: z.string().optional().describe('What the approver asks; answer at /approvals/{id}/reply'),
});

const budgetSchema = z.object({
  remaining_calls: z.number().optional(),
  remaining_usd: z.number().optional(),
  remaining_turns: z.number().optional(),
  run: z
    .object({ calls: z.number(), turns: z.number(), cost_usd: z.number(), summary: z.string() })
    .optional()
    .describe('Progress so far, given at a limit'),
});

export const decisionSchema = z.object({
  decision_id: z.string(),
  verdict: verdictSchema,
  allowed: z.boolean(),
  reason_code: z.enum(REASON_CODES),
  reason: z.string(),
  matches: z.array(matchSchema),
  args_hash: z.string(),
  arguments: jsonObject.optional().describe('Present when these must be run in place of those sent'),
  approval: heldSchema.optional(),
  receipt: z.string().optional(),
  shadow_verdict: verdictSchema.optional(),
  budget: budgetSchema.optional(),
  retry_after_seconds: z.number().optional(),
  timeout_ms: z.number().optional().describe("The tool's registered timeout"),
});
export type Decision = z.output<typeof decisionSchema>;

export const batchOf = <Call extends z.ZodType>(call: Call): z.ZodObject<{ calls: z.ZodArray<Call> }, z.core.$strict> =>
  z.strictObject({
    calls: z.array(call).max(LIMITS.batchCalls, `takes at most ${LIMITS.batchCalls} calls; split the batch`),
  });

const count = z.int().min(0).max(1e12);

const resultRequestSchema = z.strictObject({
  decision_id: identifier,
  output: z.unknown().optional().describe('Text or JSON; only keyed fingerprints of it are kept'),
  truncated: optional(z.boolean()).describe('The agent read more than `output` holds, so its run turns strict'),
  error: z.unknown().optional(),
  latency_ms: optional(z.number().min(0).max(1e12)),
  cost_usd: optional(usd),
  rollback_ref: optional(z.string().max(1000)),
  retries: optional(count),
  usage: z
    .strictObject({
      input_tokens: count,
      output_tokens: count,
      cache_read_tokens: count,
      cache_write_tokens: count,
      reasoning_tokens: count,
      estimated: z.boolean(),
    })
    .partial()
    .optional(),
});
export type ResultRequest = z.output<typeof resultRequestSchema>;

const messageRequestSchema = z.strictObject({
  run_id: z.union([identifier, z.int().transform(String)], 'must be the id of a run').refine(isFilled, EMPTY),
  role: z.enum(['user', 'system']),
  content: z.string(),
});
export type MessageRequest = z.output<typeof messageRequestSchema>;

const recordedSchema = z.object({ id: z.string() });

export const decisionEndpoints = {
  evaluate: endpoint({
    method: 'POST',
    path: '/api/v1/firewall/evaluate',
    summary: 'Judge a tool call before it runs',
    access: 'agent',
    body: evaluateRequestSchema,
    response: decisionSchema,
  }),
  batch: endpoint({
    method: 'POST',
    path: '/api/v1/firewall/evaluate/batch',
    summary: 'Judge calls in order; a malformed one is denied and the rest go on',
    access: 'agent',
    body: batchOf(evaluateRequestSchema),
    response: z.object({ decisions: z.array(decisionSchema) }),
  }),
  result: endpoint({
    method: 'POST',
    path: '/api/v1/firewall/results',
    summary: 'Report what an allowed call returned and cost',
    access: 'agent',
    body: resultRequestSchema,
    response: recordedSchema.extend({ decision_id: z.string(), cost_usd: z.number().optional() }),
    maxBodyBytes: LIMITS.resultBodyBytes,
    rawFields: ['output', 'error'],
  }),
  message: endpoint({
    method: 'POST',
    path: '/api/v1/firewall/messages',
    summary: 'Give the words that a run may trust',
    access: 'agent',
    body: messageRequestSchema,
    response: recordedSchema,
    maxBodyBytes: LIMITS.resultBodyBytes,
    rawFields: ['content'],
  }),
};

export const jwksEndpoint = endpoint({
  method: 'GET',
  path: '/.well-known/jwks.json',
  summary: 'The public keys of receipts and log checkpoints, newest first',
  access: 'public',
  response: z.object({ keys: z.array(jsonObject) }),
});
