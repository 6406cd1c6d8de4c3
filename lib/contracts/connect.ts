import { z } from 'zod';
import { RISK_TIERS } from '@/lib/engine/model/config-types';
import { identifier, jsonObject, windowSeconds } from './common';
import { endpoint } from './endpoint';
import { agentKey, keyScopes } from './keys';
import { proposalShape, toolFieldsSchema } from './tool-fields';
import { TOOL_LIMITS, toolSchema } from './tools';

const observedToolSchema = z.object({
  tool_id: z.string(),
  calls: z.number(),
  offered: z.boolean().describe('An agent offered it to a model through the relay'),
  key_ids: z.array(z.string()).describe('The keys that called or offered it'),
  registered: z.boolean(),
  required_scopes: z.array(z.string()),
  risk_tier: z.enum(RISK_TIERS).describe('As registered, or else a proposal'),
  proposed_because: z.string().optional(),
  ...z.object(proposalShape).omit({ proposed_risk_tier: true }).partial().shape,
  description: z.string().optional(),
  input_schema: jsonObject.optional(),
  problem: z.string().optional().describe('Why no scope is proposed for it'),
});
export type ObservedTool = z.output<typeof observedToolSchema>;

const tools = z.array(observedToolSchema).describe('What was called or offered, busiest first');

const keyNeedsSchema = z.object({
  key_id: z.string(),
  model_calls: z.number(),
  scopes: z.array(z.string()).describe('The least that cover its tools; restrictions that the key has are kept'),
  missing_scopes: z.array(z.string()).describe('Those that its tools need and that it lacks'),
});
export type KeyNeeds = z.output<typeof keyNeedsSchema>;

const observationsSchema = z.object({ tools, keys: z.array(keyNeedsSchema) });
export type Observations = z.output<typeof observationsSchema>;

export const MAX_KEYS_AT_ONCE = 200;

const window = windowSeconds.prefault('30d');

export const connectEndpoints = {
  clientPackage: endpoint({
    method: 'GET',
    path: '/api/sluice-client.tgz',
    summary: 'The SDK and the commands for coding agents, as a package for npm',
    access: 'public',
  }),
  pythonRequirements: endpoint({
    method: 'GET',
    path: '/api/python/requirements.txt',
    summary: 'Names the wheel of the Python SDK, for `pip install -r`',
    access: 'public',
  }),
  pythonWheel: endpoint({
    method: 'GET',
    path: '/api/python/wheels/{file}',
    summary: 'The Python SDK, as a wheel',
    access: 'public',
  }),
  observed: endpoint({
    method: 'GET',
    path: '/api/workspace/keys/{id}/observed',
    summary: 'What a key has used, and the least scopes that cover it',
    access: 'keys:read',
    query: z.object({ window }),
    response: keyNeedsSchema.extend({ tools }),
  }),
  observedMany: endpoint({
    method: 'GET',
    path: '/api/workspace/connect',
    summary: 'What several keys have used, and the least scopes for each',
    access: 'keys:read',
    query: z.object({
      window,
      key_ids: z
        .string()
        .transform((list) => list.split(',').map((id) => id.trim()))
        .pipe(z.array(identifier).max(MAX_KEYS_AT_ONCE))
        .describe('Separated by commas'),
    }),
    response: observationsSchema,
  }),
  adopt: endpoint({
    method: 'POST',
    path: '/api/workspace/connect',
    summary: 'Register tools and set the scopes and modes of keys, all or none; changing a key takes an Admin',
    access: 'tools:write',
    body: z.strictObject({
      tools: z.array(toolFieldsSchema).max(TOOL_LIMITS.perImport).default([]),
      keys: z
        .array(z.strictObject({ id: identifier, scopes: keyScopes.optional(), mode: agentKey.shape.mode.optional() }))
        .max(MAX_KEYS_AT_ONCE)
        .default([]),
    }),
    response: z.object({ tools: z.array(toolSchema), keys: z.array(agentKey) }),
  }),
};
