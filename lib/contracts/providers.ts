import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut, usd } from './common';
import { endpoint } from './endpoint';
import { headersSchema, ONE_LINE } from './secret-headers';

/** The kinds of provider. `base_url` is what the official SDK uses when it is given none. */
export const PROVIDER_KINDS = {
  openai: { name: 'OpenAI', base_url: 'https://api.openai.com/v1' },
  anthropic: { name: 'Anthropic', base_url: 'https://api.anthropic.com' },
  gemini: { name: 'Gemini', base_url: 'https://generativelanguage.googleapis.com' },
  bedrock: { name: 'Bedrock', base_url: 'https://bedrock-runtime.us-east-1.amazonaws.com' },
};
export type ProviderProtocol = keyof typeof PROVIDER_KINDS;
export const PROVIDER_PROTOCOLS = Object.keys(PROVIDER_KINDS) as ProviderProtocol[];

/** Just under the ten minutes after which the official SDKs give up, so that they hear the reason. */
export const DEFAULT_TIMEOUT_SECONDS = 540;

const modelGlob = z.string().trim().pipe(identifier);

const priceOverrideSchema = z.strictObject({
  model: modelGlob.describe('A model name or glob; the first that matches applies'),
  mode: z.string().trim().min(1).max(40).optional().describe('Only for this speed or service tier, such as `fast`'),
  input_usd_per_mtok: usd.optional(),
  output_usd_per_mtok: usd.optional(),
  cache_read_usd_per_mtok: usd.optional().describe('The input price by default'),
  cache_write_usd_per_mtok: usd
    .optional()
    .describe('The input price by default, or 1.25 times it at Anthropic and Bedrock'),
  usd_per_call: usd.optional(),
});
export type PriceOverride = z.output<typeof priceOverrideSchema>;

/** A blank is not taken for $0, since a cost cap would then count nothing. */
const newPriceSchema = priceOverrideSchema.superRefine((price, context) => {
  const isByToken = Object.entries(price).some(([field, rate]) => field.endsWith('_mtok') && rate !== undefined);
  if (!isByToken && price.usd_per_call !== undefined) return;
  for (const field of ['input_usd_per_mtok', 'output_usd_per_mtok'] as const)
    if (price[field] === undefined)
      context.addIssue({ code: 'custom', path: [field], message: 'needs a price, or 0 if it is free' });
});

const fieldsSchema = z.strictObject({
  name: z.string().trim().min(1).max(100),
  protocol: z.enum(PROVIDER_PROTOCOLS),
  base_url: z.string().trim().min(1).max(2048).describe("As the provider's own SDK takes it"),
  api_key: z
    .string()
    .trim()
    .max(8192)
    .overwrite((key) => (key.startsWith('{') ? key.replace(/[\r\n\t]+/g, '') : key))
    .regex(ONE_LINE, 'must be one line of ASCII characters')
    .describe(
      "Stored encrypted and never returned; empty for a server that asks for none. For Vertex AI also a service account's key file, and for Bedrock ACCESS_KEY_ID:SECRET[:SESSION_TOKEN]",
    ),
  headers: headersSchema,
  region: z
    .string()
    .trim()
    .regex(/^[a-z]+(?:-[a-z0-9]+){1,4}$/, 'must be a region, such as us-east-1')
    .nullable()
    .describe('The AWS region to sign for, if base_url does not name it'),
  models: z.array(modelGlob).min(1, 'needs at least one name or glob, such as "*"').max(200),
  prices: z.array(newPriceSchema).max(200),
  timeout_seconds: z.int().min(1).max(3600).describe('The longest silence before a call fails'),
});

const changesSchema = fieldsSchema.partial();
export type ProviderChanges = z.output<typeof changesSchema>;

const newProviderSchema = changesSchema.required({ name: true, protocol: true });
export type NewProvider = z.output<typeof newProviderSchema>;

const providerSchema = z.object({
  id: z.string(),
  name: z.string(),
  protocol: z.enum(PROVIDER_PROTOCOLS),
  base_url: z.string(),
  api_key_hint: z.string().nullable(),
  headers: z.record(z.string(), z.string()).describe('Their values are masked'),
  region: z.string().nullable(),
  models: z.array(z.string()),
  prices: z.array(priceOverrideSchema),
  timeout_seconds: z.number(),
  created_at: timeOut,
});
export type ProviderView = z.output<typeof providerSchema>;

const checkSchema = z.object({ ok: z.boolean(), message: z.string(), models: z.array(z.string()) });
export type ProviderCheck = z.output<typeof checkSchema>;

const modelUseSchema = z.object({
  model: z.string(),
  provider: z.string().nullable().describe('The name of the provider that serves it now'),
  price_source: z.enum(['override', 'list', 'none']),
  input_usd_per_mtok: z.number().nullable(),
  output_usd_per_mtok: z.number().nullable(),
  calls: z.number(),
  cost_usd: z.number(),
});
export type ModelUse = z.output<typeof modelUseSchema>;

const PATH = '/api/workspace/providers';

export const providerEndpoints = {
  list: endpoint({
    method: 'GET',
    path: PATH,
    summary: 'List model providers',
    access: 'providers:read',
    query: pageQuery,
    response: pageOf(providerSchema),
  }),
  create: endpoint({
    method: 'POST',
    path: PATH,
    summary: 'Add a model provider',
    access: 'providers:write',
    body: newProviderSchema,
    response: providerSchema,
    status: 201,
  }),
  models: endpoint({
    method: 'GET',
    path: `${PATH}/models`,
    summary: 'The models called in the last 30 days, with their prices',
    access: 'providers:read',
    query: pageQuery,
    response: pageOf(modelUseSchema),
  }),
  get: endpoint({
    method: 'GET',
    path: `${PATH}/{id}`,
    summary: 'Get a model provider',
    access: 'providers:read',
    response: providerSchema,
  }),
  update: endpoint({
    method: 'PATCH',
    path: `${PATH}/{id}`,
    summary: 'Change a model provider; a new host needs the API key again',
    access: 'providers:write',
    body: changesSchema,
    response: providerSchema,
  }),
  remove: endpoint({
    method: 'DELETE',
    path: `${PATH}/{id}`,
    summary: 'Delete a model provider',
    access: 'providers:write',
  }),
  check: endpoint({
    method: 'POST',
    path: `${PATH}/{id}/check`,
    summary: 'Ask the provider for its models, to test the address and key',
    access: 'providers:write',
    response: checkSchema,
  }),
};
