import { ApiError } from '@/lib/contracts/errors';
import { type Agent, agentFor, authenticateAgent } from '@/lib/server/decision/gateway/agent';
import type { Runtime } from '@/lib/server/decision/runtime';
import { AGENT_KEY_PREFIX, bearerOf, hashCredential, usualKeysIn } from '@/lib/server/platform/http/credential';
import type { Incoming } from '@/lib/server/platform/http/message';
import { type Resource, resourceUrl } from './resources';

/** By an agent key, or by a sign-in's token for this very endpoint. No other route knows such tokens. */
export async function authenticateMcpClient(runtime: Runtime, request: Incoming, resource: Resource): Promise<Agent> {
  if (usualKeysIn(request).some((sent) => sent?.startsWith(AGENT_KEY_PREFIX)))
    return authenticateAgent(runtime, request);
  const token = bearerOf(request);
  const byKey = `send an agent key as "Authorization: Bearer ${AGENT_KEY_PREFIX}…"`;
  if (!token) throw new ApiError('unauthorized', `Sign in from your MCP client, or ${byKey}.`);
  const signIn = await runtime.db.mcpSignIn.findFirst({
    where: { records: { some: { kind: 'AccessToken', hash: hashCredential(token), expires_at: { gt: new Date() } } } },
  });
  if (!signIn) throw new ApiError('unauthorized', `This token is unknown or has ended. Sign in again, or ${byKey}.`);
  if (signIn.server !== resource.server)
    throw new ApiError('unauthorized', `This token is for ${resourceUrl(runtime, signIn)} only.`);
  return agentFor(runtime, signIn.workspace_id, signIn.key_id);
}
