import { z } from 'zod';
import { pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';

export const GRANTS_PAGE = '/connections';
export const GRANT_CALLBACK_PAGE = '/connections/callback';
export const GRANT_ATTEMPT_MINUTES = 10;

const grantSchema = z.object({
  server_id: z.string(),
  name: z.string(),
  host: z.string(),
  status: z.enum(['not_connected', 'connected', 'ended']).describe('`ended`: the issuer no longer honours the grant'),
  connected_at: timeOut.nullable(),
});
export type McpGrantView = z.output<typeof grantSchema>;
export type McpGrantInput = z.input<typeof grantSchema>;

const returned = z.string().min(1).max(8192);

const callbackSchema = z.strictObject({
  state: returned,
  code: returned.optional(),
  iss: returned.optional(),
  error: returned.optional(),
});
export type GrantCallback = z.output<typeof callbackSchema>;

const PATH = '/api/workspace/firewall/mcp_servers/{id}/grant';

export const mcpGrantEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/mcp_grants',
    summary: 'List the MCP servers that each person signs in to, and whether you have',
    access: 'keys:own',
    query: pageQuery,
    response: pageOf(grantSchema),
  }),
  begin: endpoint({
    method: 'POST',
    path: PATH,
    summary: 'Begin to connect your own account at an MCP server. Needs a browser sign-in',
    access: 'keys:own',
    response: z.object({ authorization_url: z.string() }),
  }),
  finish: endpoint({
    method: 'POST',
    path: '/api/account/mcp_grants',
    summary: "Finish connecting, with what the server's issuer sent back to this browser",
    access: 'signed_in',
    body: callbackSchema,
    response: z.object({ workspace_id: z.string(), server_id: z.string(), name: z.string() }),
    status: 201,
  }),
  disconnect: endpoint({
    method: 'DELETE',
    path: PATH,
    summary: 'Disconnect your own account at an MCP server',
    access: 'keys:own',
  }),
};
