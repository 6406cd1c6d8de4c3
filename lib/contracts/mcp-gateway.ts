import { z } from 'zod';
import { identifier, jsonObject } from './common';
import { callContextSchema } from './decisions';
import { type Endpoint, endpoint } from './endpoint';
import { mcpAllowancesSchema } from './mcp-servers';

/** Begins the id of a run that Sluice made up for a client's session. */
export const SESSION_RUN_PREFIX = 'mcp-session-';

const listingSchema = z.strictObject({
  tools: z.array(z.unknown()).describe('Every page of tools/list, as the server sent it'),
  server_version: z.string().max(100).optional(),
  protocol_version: z.string().max(100).optional(),
});
export type McpListing = z.output<typeof listingSchema>;

const listedHashes = z.array(z.tuple([z.string(), z.string()]));

const inspectionSchema = z.object({
  intact: z.array(z.string()).describe('The listed tools that match their pins'),
  hashes: listedHashes.describe('The name and the hash of each valid tool that was listed'),
});
export type McpInspection = z.output<typeof inspectionSchema>;

const offerRequestSchema = z.strictObject({
  kind: z.enum(['tool', 'resource', 'prompt']),
  names: z.array(z.string()).optional().describe('The tools on offer now; without it, those last seen'),
  hashes: listedHashes.optional().describe('As the inspection gave them'),
  context: callContextSchema,
});
export type McpOfferRequest = z.output<typeof offerRequestSchema>;

const offerSchema = z.object({
  allowed: z.boolean().describe('Whether the key may use anything of this kind'),
  tools: z.array(jsonObject).describe('Pinned definitions'),
  as_listed: z
    .array(z.string())
    .optional()
    .describe("For a key in observe mode: tools to show in the server's own words"),
});
export type McpOffer = z.output<typeof offerSchema>;

const useSchema = z.strictObject({
  kind: offerRequestSchema.shape.kind,
  name: z.string().max(8192).describe("The tool's or prompt's name, or the resource's URI"),
  arguments: z.unknown().optional(),
  context: callContextSchema,
  approval_id: identifier.optional(),
  hash: z.string().max(100).optional().describe('Of the definition that this client has, as the inspection gave it'),
  just_listed: z.boolean().optional().describe('The server has listed the tool since the call came'),
  unknown: z.boolean().optional().describe('The server has no such tool, so the call is only to be logged'),
  unreachable: z.boolean().optional().describe('The call cannot run now, so an approval must not be spent on it'),
});
export type McpUse = z.output<typeof useSchema>;

const admissionSchema = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('unknown') }),
  z.object({
    outcome: z.literal('denied'),
    decision_id: z.string(),
    reason_code: z.string(),
    reason: z.string(),
    retry_after_seconds: z.number().optional(),
  }),
  z.object({
    outcome: z.literal('held'),
    approval_id: z.string(),
    reason: z.string(),
    hold_seconds: z.number(),
    question: z.string().optional().describe('What the approver asks'),
  }),
  z.object({
    outcome: z.literal('allowed'),
    decision_id: z.string(),
    arguments: jsonObject.optional().describe('Present when these must be run in place of those sent'),
    timeout_ms: z.number(),
    definition: jsonObject.optional(),
  }),
]);
export type McpAdmission = z.output<typeof admissionSchema>;

const localServerSchema = mcpAllowancesSchema.extend({
  revision: z.string().describe('Changes when its tools may have'),
  review_url: z.string(),
});
export type McpLocalServer = z.output<typeof localServerSchema>;

const LOCAL = '/api/v1/firewall/mcp_local/{server}';

/** What `sluice mcp wrap` asks of Sluice for a server that runs on the user's machine. */
export const mcpWrapEndpoints = {
  register: endpoint({
    method: 'POST',
    path: LOCAL,
    summary: 'Announce a local MCP server; a new one has every tool off until reviewed',
    access: 'agent',
    response: localServerSchema,
  }),
  get: endpoint({
    method: 'GET',
    path: LOCAL,
    summary: 'What a local server is allowed now',
    access: 'agent',
    response: localServerSchema,
  }),
  inspect: endpoint({
    method: 'POST',
    path: `${LOCAL}/inspect`,
    summary: "Compare a local server's tool list with its pins",
    access: 'agent',
    body: listingSchema,
    response: inspectionSchema,
    maxBodyBytes: 20 * 1024 * 1024,
    rawFields: ['tools'],
  }),
  offer: endpoint({
    method: 'POST',
    path: `${LOCAL}/offer`,
    summary: 'The pinned tools of a local server that this key may use',
    access: 'agent',
    body: offerRequestSchema,
    response: offerSchema,
  }),
  admit: endpoint({
    method: 'POST',
    path: `${LOCAL}/admit`,
    summary: "Judge a call to a local server's tool, resource or prompt",
    access: 'agent',
    body: useSchema,
    response: admissionSchema,
    rawFields: ['arguments'],
  }),
};

const PROTOCOL_METHODS = [
  { method: 'POST', purpose: 'send a message' },
  { method: 'GET', purpose: 'follow notifications (2025 revisions)' },
  { method: 'DELETE', purpose: 'end a session (2025 revisions)' },
] as const;

export const mcpProtocolEndpoints: (Endpoint & { access: 'agent' })[] = PROTOCOL_METHODS.flatMap(
  ({ method, purpose }) => [
    { method, path: '/api/v1/firewall/mcp', summary: `MCP, all servers as server_tool: ${purpose}`, access: 'agent' },
    { method, path: '/api/v1/firewall/mcp/{server}', summary: `MCP, one server: ${purpose}`, access: 'agent' },
  ],
);
