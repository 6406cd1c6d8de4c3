import { z } from 'zod';
import { ARGUMENT_ROLES, OUTPUT_KINDS, PROFILE_SOURCES } from '@/lib/engine/model/profile';
import { countOut, jsonObject, pageOf, pageQuery, timeOut } from './common';
import { verdictSchema } from './decisions';
import { endpoint } from './endpoint';
import { patchOf } from './patch';
import { proposalShape, toolFieldsSchema, toolShape } from './tool-fields';

export const TOOL_LIMITS = { tools: 20_000, perImport: 1000 } as const;
export const USAGE_DAYS = 7;
/** What an MCP tool takes from its server. */
export const PINNED_FIELDS = ['description', 'input_schema', 'server_url', 'execution_type'] as const;

const toolPatchSchema = patchOf(toolShape);
export type ToolPatch = z.output<typeof toolPatchSchema>;

export const toolSchema = z.object({
  id: z.string(),
  ...toolShape,
  unclassified: z.boolean().describe('It has no tier, and counts as a reversible write'),
  version: z.number(),
  schema_hash: z.string().nullable(),
  mcp_server_id: z.string().nullable(),
  created_at: timeOut,
  updated_at: timeOut,
});
export type ToolView = z.output<typeof toolSchema>;
export type ToolRecord = z.input<typeof toolSchema>;

const insightSchema = z.object({
  usage: z
    .object({
      calls: z.number(),
      held: z.number(),
      denied: z.number(),
      cost_usd: z.number(),
      last_at: timeOut.nullable(),
    })
    .describe(`Over the last ${USAGE_DAYS} days`),
  covering_rules: z.array(
    z.object({
      id: z.string(),
      label: z.string(),
      verdict: verdictSchema,
      shadow_mode: z.boolean().describe('Of the rule or its policy'),
      policy_name: z.string(),
      by_name: z.boolean().describe('False for a rule that covers every tool'),
    }),
  ),
});
export type ToolInsight = z.output<typeof insightSchema>;
export type ToolInsightRecord = z.input<typeof insightSchema>;

const source = z.enum(PROFILE_SOURCES);
const effectiveProfileSchema = z
  .object({
    catalog: z.string().optional().describe('Whose tool the catalog takes it for'),
    arguments: z.array(z.object({ name: z.string(), role: z.enum(ARGUMENT_ROLES), source })),
    output: z.object({ kind: z.enum(OUTPUT_KINDS).optional(), source }),
  })
  .describe('The profile that decisions use, and where each part comes from');

const versionSchema = z.object({
  version: z.number(),
  definition: jsonObject,
  schema_hash: z.string().nullable(),
  author: z.string(),
  created_at: timeOut,
});
export type ToolVersionRecord = z.input<typeof versionSchema>;

const proposal = {
  tool_id: z.string(),
  description: z.string().optional(),
  input_schema: jsonObject.optional(),
  ...proposalShape,
  proposed_because: z.string(),
};

const candidateSchema = z.object({
  ...proposal,
  aliases: z.array(z.string()).optional(),
  registered_as: z.string().optional().describe('The tool that already answers to this name'),
  problem: z.string().optional().describe('Why it cannot be registered as it stands'),
});
export type ImportCandidate = z.output<typeof candidateSchema>;

const discoveredSchema = z.object({ ...proposal, calls: countOut, first_at: timeOut, last_at: timeOut });
export type DiscoveredTool = z.output<typeof discoveredSchema>;
export type DiscoveredToolRecord = z.input<typeof discoveredSchema>;

const previewSchema = z.strictObject({
  list: z.unknown().describe('An OpenAI, Anthropic or MCP tool list, bare or inside its request or answer'),
  prefix: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .optional()
    .describe('Registers each tool as prefix.name, with its own name as an alias'),
});
export type ImportPreviewRequest = z.output<typeof previewSchema>;

const listQuery = pageQuery.extend({
  include: z.literal('insight').optional().describe('Adds usage and covering rules'),
});
export type ToolListQuery = z.output<typeof listQuery>;

const PATH = '/api/workspace/firewall/tools';
const read = { method: 'GET', access: 'tools:read' } as const;
const write = { method: 'POST', access: 'tools:write' } as const;

export const toolEndpoints = {
  list: endpoint({
    ...read,
    path: PATH,
    summary: 'List registered tools',
    query: listQuery,
    response: pageOf(toolSchema.extend(insightSchema.partial().shape)),
  }),
  create: endpoint({
    ...write,
    path: PATH,
    summary: 'Register a tool',
    body: toolFieldsSchema,
    response: toolSchema,
    status: 201,
  }),
  get: endpoint({
    ...read,
    path: `${PATH}/{id}`,
    summary: 'Get a tool, by id or tool_id, with its usage, covering rules and effective profile',
    response: toolSchema.extend({ ...insightSchema.shape, effective_profile: effectiveProfileSchema }),
  }),
  update: endpoint({
    ...write,
    method: 'PATCH',
    path: `${PATH}/{id}`,
    summary: 'Change a tool; null removes a field',
    body: toolPatchSchema,
    response: toolSchema,
  }),
  remove: endpoint({ ...write, method: 'DELETE', path: `${PATH}/{id}`, summary: 'Remove a tool from the registry' }),
  versions: endpoint({
    ...read,
    path: `${PATH}/{id}/versions`,
    summary: "A tool's history, newest first",
    query: pageQuery,
    response: pageOf(versionSchema),
  }),
  previewImport: endpoint({
    ...write,
    path: `${PATH}/import/preview`,
    summary: 'Read a tool list and propose tiers and profiles, storing nothing',
    body: previewSchema,
    response: z.object({
      candidates: z.array(candidateSchema),
      skipped: z.array(z.string()).describe("A provider's built-in tools that have no name"),
    }),
  }),
  import: endpoint({
    ...write,
    path: `${PATH}/import`,
    summary: 'Register many tools, all or none',
    body: z.strictObject({ tools: z.array(toolFieldsSchema).min(1).max(TOOL_LIMITS.perImport) }),
    response: pageOf(toolSchema),
    status: 201,
  }),
  discovered: endpoint({
    ...read,
    path: '/api/workspace/firewall/discovered_tools',
    summary: 'Tools that agents used or offered while unregistered',
    query: pageQuery,
    response: pageOf(discoveredSchema),
  }),
};
