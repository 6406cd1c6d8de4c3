import { ApiError } from '@/lib/contracts/errors';
import type { Runtime } from '@/lib/server/decision/runtime';
import { authenticateMcpClient } from '@/lib/server/identity/mcp-sign-in/authenticate';
import { challengeFor } from '@/lib/server/identity/mcp-sign-in/discovery';
import { bearerOf } from '@/lib/server/platform/http/credential';
import { type Incoming, jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { serveMcp } from './serve';

/** Serves a client that has a key or has signed in, and tells any other where to sign in. */
export async function enterMcp(runtime: Runtime, request: Incoming, serverName?: string): Promise<Reply> {
  const resource = { server: serverName ?? null };
  try {
    return await serveMcp(await authenticateMcpClient(runtime, request, resource), request, serverName);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    const challenge = challengeFor(runtime, resource, bearerOf(request) !== undefined);
    return jsonReply(error.toBody(), 401, { 'www-authenticate': challenge });
  }
}
