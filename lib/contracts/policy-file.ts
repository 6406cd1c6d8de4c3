import { z } from 'zod';
import { jsonObject } from './common';
import { verdictSchema } from './decisions';
import { endpoint } from './endpoint';
import { policySpecSchema } from './policies';
import { ruleSpecSchema } from './rule-spec';
import { dryRunSchema, RULE_LIMITS, testCallSchema } from './rules';
import { toolSpecSchema } from './tool-spec';
import { keyScope } from './keys';

const { name, is_default, default_verdict, shadow_mode, inherit_default } = policySpecSchema.shape;

const filePolicySchema = z.strictObject({
  name,
  is_default: is_default.optional(),
  default_verdict: default_verdict.default('allow'),
  shadow_mode: shadow_mode.default(false),
  inherit_default: inherit_default.default(true),
  rules: z.array(ruleSpecSchema).max(RULE_LIMITS.rules),
});
export type FilePolicy = z.output<typeof filePolicySchema>;

const stepSchema = z.strictObject({
  ...testCallSchema.shape,
  expect: verdictSchema.optional().describe('Of every repeat of the call'),
  expect_rule: z.string().optional().describe('The label of a rule that must match'),
});

const testCaseSchema = z.strictObject({
  name,
  policy: name.optional().describe("The file's default policy when absent"),
  scopes: z.array(keyScope).optional().describe("The caller's; every tool when absent"),
  unknown_tools: dryRunSchema.shape.unknown_tools,
  user_message: dryRunSchema.shape.user_message,
  calls: z
    .array(stepSchema)
    .refine(
      (calls) => calls.some((call) => call.expect ?? call.expect_rule),
      'needs a call with expect or expect_rule',
    ),
});
export type TestCase = z.output<typeof testCaseSchema>;

export const policyFileSchema = z.strictObject({
  version: z.literal(1, 'must be 1').optional(),
  policies: z.array(filePolicySchema).max(RULE_LIMITS.policies).default([]),
  tools: z.array(toolSpecSchema).default([]),
  tests: z.array(testCaseSchema).max(1000).default([]),
});
export type PolicyFile = z.output<typeof policyFileSchema>;

const changeSchema = z.object({
  action: z.enum(['create', 'update', 'delete']),
  resource: z.enum(['policy', 'rule', 'tool']),
  name: z.string(),
  policy: z.string().optional().describe("A rule's policy, by name"),
  before: jsonObject.optional(),
  after: jsonObject.optional(),
});
export type FileChange = z.output<typeof changeSchema>;

const testResultSchema = z.object({ name: z.string(), failure: z.string().optional() });
export type TestResult = z.output<typeof testResultSchema>;

const planSchema = z.object({
  changes: z.array(changeSchema),
  tests: z.array(testResultSchema),
  plan_hash: z.string().describe('Send it with apply to be sure that exactly these changes are made'),
});
export type Plan = z.output<typeof planSchema>;

const planRequestSchema = z.strictObject({
  yaml: z.string(),
  prune: z.boolean().optional().describe('Also deletes the policies and tools that the file leaves out'),
});
const applyRequestSchema = planRequestSchema.extend({ plan_hash: z.string().optional() });
export type ApplyRequest = z.output<typeof applyRequestSchema>;

const PATH = '/api/workspace/firewall/policy_file';
const write = { method: 'POST', access: 'policies:write', response: planSchema } as const;

export const policyFileEndpoints = {
  export: endpoint({
    method: 'GET',
    path: PATH,
    summary: 'Policies, rules and the tool registry as YAML',
    access: 'policies:read',
    response: z.object({ yaml: z.string() }),
  }),
  plan: endpoint({
    ...write,
    path: `${PATH}/plan`,
    summary: 'What a policy file would change, and whether its tests pass; stores nothing',
    body: planRequestSchema,
  }),
  apply: endpoint({
    ...write,
    path: `${PATH}/apply`,
    summary: 'Apply a policy file, all or none, if its tests pass',
    body: applyRequestSchema,
  }),
};
