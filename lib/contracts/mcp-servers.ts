import { z } from 'zod';
import { RISK_TIERS } from '@/lib/engine/model/config-types';
import { identifier, jsonObject, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { proposalShape } from './tool-fields';

export const MCP_LIMITS = {
  servers: 200,
  unreviewedLocalServers: 25,
  toolsPerServer: 2000,
  definitionsPerTool: 20,
  tenants: 1000,
} as const;

/** No dot, since the first dot of `server.tool` ends the server's name. */
export const mcpServerName = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, 'must be 1 to 64 letters, digits, "-" or "_", starting with a letter or digit');

const secret = z
  .string()
  .trim()
  .regex(/^[ -~]{1,8192}$/, 'must be one line of up to 8,192 ASCII characters');

const headerName = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/)
  .refine(
    (name) => !/^(host|accept|connection|content-.*|transfer-encoding|upgrade|keep-alive|expect|mcp-.*)$/i.test(name),
  );

const url = z.string().trim().min(1).max(2048);

const perUserAuthSchema = z
  .strictObject({
    type: z.literal('oauth_per_user'),
    client_id: secret.optional().describe('Without one, Sluice registers itself with the issuer'),
    client_secret: secret.optional(),
    scope: z.string().trim().max(2000).optional().describe('By default, what the server asks for'),
    issuer: url.optional().describe('By default, the one that the server names'),
    send_resource: z.boolean().default(true).describe('False leaves out `resource`, which Entra ID refuses'),
  })
  .refine((auth) => auth.client_id || !auth.client_secret, { path: ['client_id'], error: 'is required with a secret' });
export type PerUserAuth = z.output<typeof perUserAuthSchema>;

const authSchema = z.discriminatedUnion(
  'type',
  [
    z.strictObject({ type: z.literal('none') }),
    z.strictObject({ type: z.literal('bearer'), token: secret }),
    z.strictObject({
      type: z.literal('headers'),
      headers: z
        .record(headerName, secret, {
          error: (issue) => (issue.code === 'invalid_key' ? 'is not a header that may be set' : undefined),
        })
        .refine(
          (headers) => Object.keys(headers).length > 0 && Object.keys(headers).length <= 20,
          'takes 1 to 20 headers',
        ),
    }),
    z.strictObject({
      type: z.literal('oauth_client_credentials'),
      token_url: url,
      client_id: secret,
      client_secret: secret,
      scope: z.string().max(2000).optional(),
      client_auth: z.enum(['client_secret_basic', 'client_secret_post']).default('client_secret_basic'),
    }),
    perUserAuthSchema,
  ],
  'needs a type: none, bearer, headers, oauth_client_credentials or oauth_per_user',
);
export type McpAuth = z.output<typeof authSchema>;
export type McpAuthInput = z.input<typeof authSchema>;

const authType = z.enum(['none', 'bearer', 'headers', 'oauth_client_credentials', 'oauth_per_user']);

export const mcpAllowancesSchema = z.object({
  allow_resources: z.boolean(),
  allow_prompts: z.boolean(),
  allow_sampling: z.boolean().describe("The server may ask the client's model for completions"),
  allow_elicitation: z.boolean().describe("The server may ask the client's user for input"),
});
export type McpAllowances = z.output<typeof mcpAllowancesSchema>;

const serverChangesSchema = z
  .strictObject({
    name: mcpServerName.describe('Cannot change: it is part of every tool id'),
    url,
    owner_team: z.string().trim().min(1).max(200),
    auth: authSchema.nullable(),
    tenant_auth: z
      .record(identifier, authSchema.nullable())
      .describe('By tenant id; null removes one, and the rest are kept'),
    enabled: z.boolean(),
    ...mcpAllowancesSchema.shape,
  })
  .partial();
export type McpServerChanges = z.output<typeof serverChangesSchema>;

const transport = z.enum(['http', 'stdio']);

const newServerSchema = serverChangesSchema.extend({
  name: mcpServerName,
  owner_team: serverChangesSchema.shape.owner_team.unwrap(),
  transport: transport.default('http').describe('`stdio` is a server run by `sluice mcp wrap`; it has no URL'),
});
export type NewMcpServer = z.output<typeof newServerSchema>;

const PIN_STATUSES = ['new', 'changed', 'approved', 'declined'] as const;
export type PinStatus = (typeof PIN_STATUSES)[number];

const serverSchema = mcpAllowancesSchema.extend({
  id: z.string(),
  name: z.string(),
  transport,
  url: z.string().nullable().describe('With the values of its query masked'),
  owner_team: z.string().nullable(),
  auth_type: authType,
  tenants: z.array(z.object({ tenant_id: z.string(), auth_type: authType })),
  enabled: z.boolean(),
  health: z.enum(['unknown', 'healthy', 'unreachable']),
  health_detail: z.string().nullable(),
  checked_at: timeOut.nullable(),
  server_version: z.string().nullable(),
  protocol_version: z.string().nullable(),
  reviewed_version: z.string().nullable(),
  reviewed_at: timeOut.nullable(),
  reviewed_by: z.string().nullable(),
  skipped: z.array(z.object({ name: z.string(), reason: z.string() })).describe('Listed tools that cannot be used'),
  tool_counts: z.record(z.enum(PIN_STATUSES), z.number()),
  created_at: timeOut,
});
export type McpServerView = z.output<typeof serverSchema>;
export type McpServerInput = z.input<typeof serverSchema>;

const findingSchema = z.object({
  kind: z.enum(['invisible_characters', 'unusual_name', 'name_clash', 'unchecked_arguments', 'unusable_output_schema']),
  message: z.string(),
});
export type ReviewFinding = z.output<typeof findingSchema>;

const toolSchema = z.object({
  name: z.string(),
  tool_id: z.string(),
  registry_id: z.string(),
  status: z.enum(PIN_STATUSES),
  enabled: z.boolean(),
  missing: z.boolean().describe('The server left it out of its last full list'),
  hash: z.string().describe('Of the definition on offer'),
  definition: jsonObject,
  pinned_hash: z.string().nullable(),
  pinned_definition: jsonObject.nullable().describe('Given when it differs from the definition on offer'),
  approved_definitions: z
    .array(z.object({ hash: z.string(), definition: jsonObject }))
    .describe("The latest first. Only a local server's tool has more than one"),
  risk_tier: z.enum(RISK_TIERS).nullable(),
  raised_risk_tier: z.enum(RISK_TIERS).nullable().describe('What accepting registers, if the change made it riskier'),
  ...proposalShape,
  proposal_reason: z.string(),
  findings: z.array(findingSchema),
  reviewed_at: timeOut.nullable(),
  reviewed_by: z.string().nullable(),
});
export type McpToolView = z.output<typeof toolSchema>;
export type McpToolInput = z.input<typeof toolSchema>;

const toolNames = z.array(z.string()).min(1).max(MCP_LIMITS.toolsPerServer);

const approvalSchema = z.strictObject({
  tools: z.union([z.literal('all'), toolNames], 'must be "all" or a list of tool names'),
  hashes: z
    .record(z.string(), z.string())
    .optional()
    .describe('By name, the hash that was reviewed; any other is a 409'),
  risk_tiers: z.record(z.string(), z.enum(RISK_TIERS)).optional().describe('By name, the tier to register'),
});
export type McpApproval = z.output<typeof approvalSchema>;

const refusalSchema = z.strictObject({
  tools: toolNames,
  hashes: z
    .record(z.string(), z.string())
    .optional()
    .describe("By name, the one definition to decline. A local server's other approved ones stay in use"),
});
export type McpRefusal = z.output<typeof refusalSchema>;

const names = z.array(z.string());
const PATH = '/api/workspace/firewall/mcp_servers';
const read = { method: 'GET', access: 'mcp:read' } as const;
const act = { method: 'POST', access: 'mcp:write' } as const;

export const mcpServerEndpoints = {
  list: endpoint({
    ...read,
    path: PATH,
    summary: 'List MCP servers',
    query: pageQuery,
    response: pageOf(serverSchema),
  }),
  create: endpoint({
    ...act,
    path: PATH,
    summary: 'Allow an MCP server',
    body: newServerSchema,
    response: serverSchema,
    status: 201,
  }),
  get: endpoint({ ...read, path: `${PATH}/{id}`, summary: 'Get an MCP server', response: serverSchema }),
  update: endpoint({
    ...act,
    method: 'PATCH',
    path: `${PATH}/{id}`,
    summary: 'Change an MCP server',
    body: serverChangesSchema,
    response: serverSchema,
  }),
  remove: endpoint({ ...act, method: 'DELETE', path: `${PATH}/{id}`, summary: 'Remove an MCP server and its tools' }),
  tools: endpoint({
    ...read,
    path: `${PATH}/{id}/tools`,
    summary: "A server's tools, with pins and review findings",
    query: pageQuery,
    response: pageOf(toolSchema),
  }),
  sync: endpoint({
    ...act,
    path: `${PATH}/{id}/sync`,
    summary: "Read a server's tool list into the registry",
    response: serverSchema.extend({ added: names, changed: names, missing: names }),
  }),
  approve: endpoint({
    ...act,
    path: `${PATH}/{id}/approve`,
    summary: 'Pin and enable reviewed tools',
    body: approvalSchema,
    response: serverSchema.extend({ approved: names }),
  }),
  decline: endpoint({
    ...act,
    path: `${PATH}/{id}/decline`,
    summary: 'Keep tools off and out of the review queue',
    body: refusalSchema,
    response: serverSchema.extend({ declined: names }),
  }),
};
