import { notFound } from '@/lib/contracts/errors';
import { MCP_SCOPE, oauthEndpoints } from '@/lib/contracts/mcp-sign-in';
import type { Runtime } from '@/lib/server/decision/runtime';
import { jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { CLIENT_PROFILE } from './clients';
import { originOf, type Resource, resourceAt, resourcePath, resourceUrl } from './resources';

/** The `WWW-Authenticate` header from which a client learns where to sign in. */
export function challengeFor(runtime: Runtime, resource: Resource, sentToken: boolean): string {
  const metadata = originOf(runtime) + oauthEndpoints.resource.path + resourcePath(resource);
  return `Bearer ${sentToken ? 'error="invalid_token", ' : ''}resource_metadata="${metadata}", scope="${MCP_SCOPE}"`;
}

export function describeResource(runtime: Runtime, path?: string): Reply {
  const resource = path === undefined ? { server: null } : resourceAt(runtime, `${originOf(runtime)}/${path}`);
  if (!resource) throw notFound('MCP endpoint');
  return jsonReply({
    resource: resourceUrl(runtime, resource),
    resource_name: 'Sluice',
    authorization_servers: [originOf(runtime)],
    scopes_supported: [MCP_SCOPE],
    bearer_methods_supported: ['header'],
  });
}

/** The library's own document describes an OpenID provider, which Sluice is not. */
export function describeServer(runtime: Runtime): Reply {
  const issuer = originOf(runtime);
  return jsonReply({
    issuer,
    authorization_endpoint: issuer + oauthEndpoints.authorize.path,
    token_endpoint: issuer + oauthEndpoints.token.path,
    registration_endpoint: issuer + oauthEndpoints.register.path,
    revocation_endpoint: issuer + oauthEndpoints.revoke.path,
    scopes_supported: [MCP_SCOPE],
    response_types_supported: CLIENT_PROFILE.response_types,
    response_modes_supported: ['query'],
    grant_types_supported: CLIENT_PROFILE.grant_types,
    token_endpoint_auth_methods_supported: [CLIENT_PROFILE.token_endpoint_auth_method],
    revocation_endpoint_auth_methods_supported: [CLIENT_PROFILE.token_endpoint_auth_method],
    code_challenge_methods_supported: ['S256'],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  });
}
