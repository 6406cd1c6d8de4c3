import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { type Endpoint, endpoint, type Method } from './endpoint';
import { loginEndpoints, memberTemplateEndpoints } from './login';

export const CONSENT_PAGE = '/authorize';
export const MCP_SCOPE = 'mcp';

interface ProtocolStep<Path> extends Pick<Endpoint, 'method' | 'summary' | 'unchecked'> {
  path: Path;
  access: 'public';
}

const protocolStep = <Path extends string>(method: Method, path: Path, summary: string): ProtocolStep<Path> => ({
  method,
  path,
  summary: `MCP sign-in: ${summary}`,
  access: 'public',
  unchecked: 'request',
});

export const oauthEndpoints = {
  resource: protocolStep('GET', '/.well-known/oauth-protected-resource', 'the gateway’s metadata (RFC 9728)'),
  resourceAt: protocolStep('GET', '/.well-known/oauth-protected-resource/{path*}', 'one endpoint’s metadata'),
  server: protocolStep('GET', '/.well-known/oauth-authorization-server', 'the server’s metadata (RFC 8414)'),
  register: protocolStep('POST', '/api/oauth/register', 'register a client (RFC 7591)'),
  authorize: protocolStep('GET', '/api/oauth/authorize', 'send a browser to the consent page'),
  resume: protocolStep('GET', '/api/oauth/authorize/{id}', 'send the browser back to its client'),
  token: protocolStep('POST', '/api/oauth/token', 'exchange a code or a refresh token'),
  revoke: protocolStep('POST', '/api/oauth/revoke', 'revoke a token (RFC 7009)'),
};

const client = z.object({
  client_name: z.string().describe('As the client states it. Nobody has checked it.'),
  redirect_host: z.string().describe('Where the browser takes the code.'),
  server: z.string().nullable().describe('Null for the endpoint that joins all servers.'),
});

const consentRequest = client.extend({
  publisher: z.string().nullable().describe('The host of the client’s metadata document, if it has one.'),
  is_local: z.boolean().describe('The code goes to a program on the person’s own machine.'),
  templates: memberTemplateEndpoints.list.response.shape.items,
  obstacle: z.string().nullable().describe('Why this person cannot allow it in this workspace.'),
});
export type ConsentRequest = z.output<typeof consentRequest>;

/** Below the path of the cookie that marks the browser which began the request. */
const CONSENT = '/api/oauth/authorize/{id}/consent';

export const consentEndpoints = {
  read: endpoint({
    method: 'GET',
    path: CONSENT,
    summary: 'Describe what an MCP client asks for',
    access: 'signed_in',
    response: consentRequest,
  }),
  answer: endpoint({
    method: 'POST',
    path: CONSENT,
    summary: 'Allow or refuse an MCP client',
    access: 'signed_in',
    body: z.strictObject({ allow: z.boolean(), template_id: identifier.optional() }),
    response: z.object({ continue_at: z.string() }),
  }),
};

const mcpSignIn = client.extend({
  id: z.string(),
  key_id: z.string(),
  created_at: timeOut,
  expires_at: timeOut.nullable(),
});
export type McpSignIn = z.output<typeof mcpSignIn>;

/** Whoever may take a key for a terminal may take one for an MCP client. */
export const OWN_KEYS = loginEndpoints.confirm.access;

export const mcpSignInEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/mcp_sign_ins',
    summary: 'List the MCP clients that are signed in as you',
    access: OWN_KEYS,
    query: pageQuery,
    response: pageOf(mcpSignIn),
  }),
  end: endpoint({
    method: 'DELETE',
    path: '/api/workspace/mcp_sign_ins/{id}',
    summary: 'End one of your sign-ins, or as an Admin anyone’s',
    access: OWN_KEYS,
  }),
};
