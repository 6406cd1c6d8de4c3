import { z } from 'zod';
import { identifier, timeOut, windowSeconds } from './common';
import { verdictSchema } from './decisions';
import { endpoint } from './endpoint';
import type { ErrorBody } from './errors';
import { policySpecSchema } from './policies';
import { draftRulesSchema, ruleWarningsSchema } from './rules';

const requestSchema = z.strictObject({
  window: windowSeconds.prefault('24h'),
  policy_id: identifier.optional().describe('The policy under test; the default policy when absent'),
  rules: draftRulesSchema.optional(),
  remove_rule_ids: z.array(identifier).max(5000).optional().describe('Saved rules to leave out'),
  policy: policySpecSchema
    .pick({ default_verdict: true, shadow_mode: true, inherit_default: true })
    .partial()
    .optional()
    .describe("Unsaved changes to the policy's own settings"),
  enforce_shadow: z.boolean().optional().describe('The shadow report: as if the policy and its rules were enforced'),
  enforce_key_id: identifier.optional().describe('As if this observing key were enforced; covers its calls only'),
  all_keys: z
    .boolean()
    .optional()
    .describe('As if every key used the policy. This is the default for a policy that no key uses.'),
});
export type BacktestRequest = z.output<typeof requestSchema>;
export type BacktestInput = z.input<typeof requestSchema>;

const shiftSchema = z.object({ calls: z.number(), stricter: z.number(), milder: z.number() });
export type Shift = z.output<typeof shiftSchema>;

const comparison = z.object({ before: z.number(), after: z.number() });

const sampleSchema = z.object({
  run_id: z.string().nullable(),
  decision_id: z.string(),
  at: timeOut,
  tool_name: z.string(),
  before: verdictSchema,
  after: verdictSchema,
  reason: z.string(),
});
export type SampleRecord = z.input<typeof sampleSchema>;

export const reportSchema = z.object({
  from: timeOut,
  to: timeOut,
  all_keys: z.boolean(),
  ...shiftSchema.shape,
  changed: z.number().describe('Calls whose verdict changes'),
  unjudged: z.number().describe('Calls on which a changed rule needed arguments that were redacted or are gone'),
  verdicts: z.record(verdictSchema, comparison),
  changes: z.array(z.object({ before: verdictSchema, after: verdictSchema, calls: z.number() })),
  by_tool: z.array(shiftSchema.extend({ tool_name: z.string() })),
  by_key: z.array(shiftSchema.extend({ key_id: z.string(), name: z.string() })),
  approvals_per_day: comparison.describe('Over the span from the first call in the window, taken as at least a day'),
  sample_runs: z.array(sampleSchema).describe('The first changed call of some runs'),
  matched: z
    .object({
      calls: z.number(),
      unchanged: z.number().describe('Those that have the same verdict without the drafts'),
      sample_runs: z.array(sampleSchema).describe('Of the unchanged ones'),
    })
    .optional()
    .describe('The calls that the drafts in `rules` matched, whether or not their verdict changes'),
  warnings: ruleWarningsSchema.default([]),
  elapsed_ms: z.number(),
});
export type BacktestReport = z.output<typeof reportSchema>;
export type BacktestRecord = z.input<typeof reportSchema>;

export interface BacktestProgress {
  events_read: number;
  events_total: number;
}

export type BacktestEvent = { progress: BacktestProgress } | { report: BacktestReport } | ErrorBody;

const PATH = '/api/workspace/firewall/backtest';
const common = { method: 'POST', access: 'policies:write', body: requestSchema } as const;

export const backtestEndpoints = {
  run: endpoint({
    ...common,
    path: PATH,
    summary: 'What a policy and draft rules would have done to past traffic; closing the connection cancels it',
    response: reportSchema,
  }),
  stream: endpoint({
    ...common,
    path: `${PATH}/stream`,
    summary: 'The same as server-sent events: {progress} as it goes, then {report} or {error}',
  }),
};
