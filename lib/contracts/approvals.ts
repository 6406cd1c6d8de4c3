import { z } from 'zod';
import { APPROVAL_STATES, OVERTAKEN_BY } from '@/lib/engine/history/approval';
import { RISK_TIERS } from '@/lib/engine/model/config-types';
import { SURFACES } from '@/lib/engine/model/rule-types';
import { identifier, jsonObject, pageOf, pageQuery, timeOut } from './common';
import { matchSchema, verdictSchema } from './decisions';
import { FREEZE_TARGETS } from './emergency';
import { endpoint } from './endpoint';
import { LIMITS } from './limits';
import { reviewSchema } from './reviewer';

const stateSchema = z.enum(APPROVAL_STATES);
export const LONGEST_REMARK = 2000;
const remark = z.string().trim().max(LONGEST_REMARK);
const optionalText = z.string().nullable();

export const approvalSchema = z.object({
  id: z.string(),
  state: stateSchema,
  never_run: z.boolean().describe('It was approved, and lapsed without being used'),
  summary: z.string(),
  tool_id: z.string(),
  risk_tier: z.enum(RISK_TIERS),
  decision_id: z.string(),
  surface: z.enum(SURFACES),
  run_id: optionalText,
  requested_by_user: optionalText,
  key_id: z.string(),
  key_name: optionalText,
  frozen: z.enum(FREEZE_TARGETS).nullable().describe('What is frozen, so that the call is denied even if approved'),
  agent_id: optionalText,
  tenant_id: optionalText,
  destination: optionalText.describe('As the call gave it, while its arguments are held'),
  destinations: z.array(z.string()),
  cost_usd: z.number(),
  redacted_arguments: jsonObject.describe('Secrets are masked; after the approval has lapsed, as in the log'),
  edited_arguments: jsonObject.nullable(),
  matches: z.array(matchSchema).describe('Why it was held'),
  rollback_owner: optionalText,
  rollback_instructions: optionalText,
  allow_edit: z.boolean(),
  cannot_approve: optionalText.describe('Why the reader may not approve it'),
  cannot_decide: optionalText.describe('Why the reader may not decide it at all'),
  joined: z.number().describe('How many more times the same call asked'),
  thread: z.array(z.object({ step: z.enum(['clarify', 'replied']), by: z.string(), at: timeOut, text: z.string() })),
  review: reviewSchema.nullable(),
  awaits_review: z.boolean().describe('The reviewer has yet to answer'),
  over_review_cap: z.boolean().describe("The reviewer was not asked, since the day's cap had been reached"),
  decided_by: optionalText.describe('`reviewer` when the reviewer released it'),
  decided_at: timeOut.nullable(),
  confirmed_by_requester: z.boolean(),
  comment: optionalText,
  repeat_calls: z.number(),
  prompted: z.boolean().describe("Its user is asked on their own machine, where an approver's answer cannot stop it"),
  used_at: timeOut.nullable().describe('When the call went ahead'),
  overtaken_by: z.enum(OVERTAKEN_BY).nullable().describe('Why the call went ahead without this approval'),
  outcome: z.enum(['ok', 'error']).nullable().describe('Of the call that went ahead, once its result is reported'),
  error: optionalText,
  created_at: timeOut,
  expires_at: timeOut,
});
export type Approval = z.output<typeof approvalSchema>;
export type ApprovalInput = z.input<typeof approvalSchema>;

/** Empty unless the workspace keeps context and the reader is an approver. */
const contextSchema = z.object({
  user_messages: z.array(z.object({ at: timeOut, text: z.string() })).describe('What the user asked for, oldest first'),
  passages: z
    .array(
      z.object({
        path: z.string().describe('The argument that it planted'),
        sentence: z.string(),
        author: optionalText.describe('As the result claims'),
        tool_name: optionalText,
        call_number: z.number().nullable(),
      }),
    )
    .describe('The untrusted sentences that planted its targets'),
});
export type ApprovalContext = z.input<typeof contextSchema>;

const approvalDetailSchema = approvalSchema.extend({
  ...contextSchema.shape,
  preceding: z
    .array(
      z.object({
        id: z.string(),
        at: timeOut,
        call_number: z.number().nullable(),
        tool_name: z.string(),
        verdict: verdictSchema,
        destinations: z.array(z.string()),
        planted_here: z.boolean().describe('A target of the held call came from the text that this one returned'),
      }),
    )
    .describe("The run's calls that led to it, oldest first"),
  can_trust: z.boolean().describe('Provenance held it, so its targets can be trusted from now on'),
});
export type ApprovalDetail = z.output<typeof approvalDetailSchema>;

export const APPROVAL_VIEWS = [...APPROVAL_STATES, 'waiting', 'never_run'] as const;
export type ApprovalView = (typeof APPROVAL_VIEWS)[number];

const rulingSchema = z
  .strictObject({
    decision: z.enum(['approve', 'reject', 'clarify']),
    arguments: jsonObject.optional().describe('Run these in place of those that were held'),
    comment: remark.optional(),
    repeat_calls: z
      .int()
      .min(1)
      .max(100)
      .optional()
      .describe('Also allows this many more such calls in the run, for an hour'),
    trust_targets: z.boolean().optional().describe('Provenance stops holding calls to these targets'),
  })
  .superRefine((ruling, context) => {
    for (const field of ['arguments', 'repeat_calls', 'trust_targets'] as const) {
      if (ruling[field] && ruling.decision !== 'approve')
        context.addIssue({ code: 'custom', path: [field], message: 'goes only with the decision approve' });
    }
  });
export type Ruling = z.output<typeof rulingSchema>;

const PATH = '/api/workspace/firewall/approvals';

export const approvalEndpoints = {
  list: endpoint({
    method: 'GET',
    path: PATH,
    summary: 'List approvals, newest first',
    access: 'approvals:read',
    query: pageQuery.extend({ state: z.enum(APPROVAL_VIEWS).optional(), run_id: identifier.optional() }),
    response: pageOf(approvalSchema),
  }),
  counts: endpoint({
    method: 'GET',
    path: `${PATH}/counts`,
    summary: 'Count the approvals that wait, and those of the last week that were approved but never run',
    access: 'approvals:read',
    response: z.object({ waiting: z.number(), never_run: z.number() }),
  }),
  get: endpoint({
    method: 'GET',
    path: `${PATH}/{id}`,
    summary: 'Get an approval with its whole arguments and the calls that led to it',
    access: 'approvals:read',
    response: approvalDetailSchema,
  }),
  decide: endpoint({
    method: 'POST',
    path: `${PATH}/{id}/decision`,
    summary: 'Approve, reject or ask about a held call',
    access: 'approvals:decide',
    body: rulingSchema,
    response: approvalDetailSchema,
  }),
  rejectMany: endpoint({
    method: 'POST',
    path: `${PATH}/reject`,
    summary: 'Reject several held calls',
    access: 'approvals:decide',
    body: z.strictObject({ ids: z.array(identifier).min(1).max(LIMITS.pageSize), comment: remark.optional() }),
    response: z.object({
      rejected: z.array(z.string()),
      skipped: z.array(z.object({ id: z.string(), message: z.string() })),
    }),
  }),
};

const progressSchema = z.object({
  id: z.string(),
  state: stateSchema,
  expires_at: timeOut,
  releasable: z.boolean().optional().describe('The reviewer may yet release it'),
  bypassed: z.boolean().optional().describe('Nobody approved it, but it may be redeemed while the glass is broken'),
  question: z.string().optional().describe('What the approver asks'),
  comment: z.string().optional(),
  arguments: jsonObject.optional().describe("The approver's edit, which is what will run"),
});
export type ApprovalProgress = z.input<typeof progressSchema>;

const AGENT_PATH = '/api/v1/firewall/approvals/{id}';

export const agentApprovalEndpoints = {
  wait: endpoint({
    method: 'GET',
    path: AGENT_PATH,
    summary: `Get the state of an approval, waiting up to ${LIMITS.approvalWaitSeconds} seconds while it is pending`,
    access: 'agent',
    query: z.object({ wait: z.coerce.number<number | string>().min(0).default(0) }),
    response: progressSchema,
  }),
  reply: endpoint({
    method: 'POST',
    path: `${AGENT_PATH}/reply`,
    summary: "Answer an approver's question",
    access: 'agent',
    body: z.strictObject({ message: remark.min(1) }),
    response: progressSchema,
  }),
  confirm: endpoint({
    method: 'POST',
    path: `${AGENT_PATH}/confirm`,
    summary: "Pass on the requester's own confirmation or refusal, where the tool permits it",
    access: 'agent',
    body: z.strictObject({ decision: z.enum(['approve', 'reject']).default('approve'), comment: remark.optional() }),
    response: progressSchema,
  }),
};
