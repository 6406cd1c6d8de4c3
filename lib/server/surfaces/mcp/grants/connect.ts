import { exchangeAuthorization, startAuthorization } from '@modelcontextprotocol/client';
import type { ResponseOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import { GRANT_ATTEMPT_MINUTES, type GrantCallback, type mcpGrantEndpoints } from '@/lib/contracts/mcp-grants';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import { loggable } from '@/lib/server/decision/gateway/context';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope, SignedInUser } from '@/lib/server/decision/scope';
import { sessionIdOf } from '@/lib/server/identity/auth/sessions';
import { secondsFromNow } from '@/lib/server/identity/keys/keys';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import type { Incoming } from '@/lib/server/platform/http/message';
import { newId } from '@/lib/server/platform/ids';
import { newSecret } from '@/lib/server/platform/secrets/new-secret';
import { openAccess } from '@/lib/server/policy/mcp-review/access';
import { requireServer } from '@/lib/server/policy/mcp-review/views';
import { describeOAuthFailure } from '../upstream/credentials';
import { clientOf, grants, type Terms, toGrant } from './grant';
import { issuerFetch } from './issuer-requests';
import { grantChange } from './own-grants';
import { holderOf, sealerOf } from './sealed';
import { redirectUriOf, settleTerms } from './terms';

interface Attempt {
  terms: Terms;
  codeVerifier: string;
  access_version: number;
}

const attempts = sealerOf<Attempt>('mcp-grant-attempt');

function perUserAccess({ keyring }: Runtime, server: McpServer): { url: string; auth: PerUserAuth } {
  const { url, auth } = openAccess(keyring, server);
  if (url && auth.type === 'oauth_per_user') return { url, auth };
  throw new ApiError('unprocessable', `People do not sign in to the MCP server "${server.name}".`);
}

/** Someone who is talked into following another's link arrives with another sign-in, and finds no attempt. */
async function bindingOf(runtime: Runtime, request: Incoming, state: string): Promise<string> {
  return runtime.keyring.digest('mcp-grant-attempts', `${await sessionIdOf(runtime, request)} ${state}`);
}

const failed = ({ name }: McpServer, why: string): ApiError =>
  new ApiError('upstream_failed', `"${name}" could not be connected: ${loggable(why)}`);

export async function beginConnecting(
  { runtime, workspaceId, actor }: Scope,
  request: Incoming,
  id: string,
): Promise<ResponseOf<typeof mcpGrantEndpoints.begin>> {
  const server = await requireServer(runtime.db, workspaceId, id);
  const { url, auth } = perUserAccess(runtime, server);
  if (actor.token_id) throw new ApiError('forbidden', 'Connect in the console: it takes a browser, not a token.');
  if (!server.enabled) throw new ApiError('conflict', `The MCP server "${server.name}" is turned off.`);
  const fail = (error: unknown): Promise<never> => Promise.reject(failed(server, describeOAuthFailure(error)));
  const terms = await settleTerms(runtime, server, url, auth).catch(fail);
  const state = newSecret().text;
  const { authorizationUrl, codeVerifier } = await startAuthorization(terms.metadata.issuer, {
    ...terms,
    clientInformation: clientOf(terms, auth),
    redirectUrl: redirectUriOf(runtime),
    state,
  }).catch(fail);
  const holder = { workspace_id: workspaceId, server_id: server.id, member_id: actor.member_id };
  const attempt = {
    binding: await bindingOf(runtime, request, state),
    sealed: attempts.seal(runtime.keyring, holder, { terms, codeVerifier, access_version: server.access_version }),
    expires_at: secondsFromNow(GRANT_ATTEMPT_MINUTES * 60),
  };
  await runtime.db.mcpGrantAttempt.upsert({
    where: { workspace_id_member_id_server_id: holder },
    create: { ...holder, ...attempt },
    update: attempt,
  });
  return { authorization_url: authorizationUrl.href };
}

export async function finishConnecting(
  runtime: Runtime,
  user: SignedInUser,
  request: Incoming,
  { state, code, iss, error = 'no code' }: GrantCallback,
): Promise<ResponseOf<typeof mcpGrantEndpoints.finish>> {
  const { db, keyring } = runtime;
  const where = { binding: await bindingOf(runtime, request, state), expires_at: { gt: new Date() } };
  const row = await db.mcpGrantAttempt.findFirst({ where, include: { server: true } });
  if (!row || (await db.mcpGrantAttempt.deleteMany({ where })).count === 0)
    throw new ApiError('not_found', 'This sign-in was not begun in this browser, or has lapsed. Connect again.');
  const { server, workspace_id } = row;
  const holder = holderOf(row);
  const { terms, codeVerifier, access_version } = attempts.open(keyring, holder, row.sealed);
  const outdated = new ApiError('conflict', `The settings of "${server.name}" have just changed. Connect again.`);
  if (server.access_version !== access_version) throw outdated;
  if (!code) throw new ApiError('unprocessable', `"${server.name}" gave no access (${error.slice(0, 60)}).`);
  const tokens = await exchangeAuthorization(terms.metadata.issuer, {
    ...terms,
    ...{ authorizationCode: code, iss, codeVerifier, redirectUri: redirectUriOf(runtime) },
    clientInformation: clientOf(terms, perUserAccess(runtime, server).auth),
    fetchFn: issuerFetch(runtime),
  }).catch((failure: unknown) => Promise.reject(failed(server, describeOAuthFailure(failure))));

  const actor = { user_id: user.id, email: user.email };
  return changeConfig({ runtime, workspaceId: workspace_id, actor }, async (tx) => {
    // Under the workspace's lock, so that the server cannot move meanwhile.
    if (!(await tx.mcpServer.count({ where: { workspace_id, id: server.id, access_version } }))) throw outdated;
    await tx.mcpGrant.deleteMany({ where: holder });
    await tx.mcpGrant.createMany({
      data: { ...holder, id: newId('grt'), sealed: grants.seal(keyring, holder, toGrant(terms, tokens)) },
    });
    const result = { workspace_id, server_id: server.id, name: server.name };
    return { result, changes: [grantChange('connect', server)] };
  });
}
