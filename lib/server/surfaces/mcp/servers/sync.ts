import { ProtocolError } from '@modelcontextprotocol/client';
import { ApiError } from '@/lib/contracts/errors';
import type { McpServerInput } from '@/lib/contracts/mcp-servers';
import { loggable } from '@/lib/server/decision/gateway/context';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import type { Job } from '@/lib/server/platform/jobs/job';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { openAccess } from '@/lib/server/policy/mcp-review/access';
import { readListing } from '@/lib/server/policy/mcp-review/listing';
import { getServer, requireServer } from '@/lib/server/policy/mcp-review/views';
import { allowedFeatures } from '../upstream/features';
import { NotConnected } from '../upstream/not-connected';
import { openLink } from './open-link';
import { recordListing, type SyncOutcome } from './record-listing';

const RESYNC_AFTER_MS = 5 * 60_000;
const SERVERS_AT_ONCE = 10;

async function sync(runtime: Runtime, server: McpServer, signal: AbortSignal, member_id?: string): Promise<SyncOutcome> {
  // Some servers list more tools to a client that can do more, so this one claims all that the server is allowed.
  const link = openLink(runtime, server, { features: allowedFeatures(server), isExclusive: false }, { member_id });
  try {
    return await link.listTools((listing) => recordListing(runtime, server, readListing(listing.tools), listing));
  } catch (error) {
    // That one person has no grant says nothing of the server's health.
    if (error instanceof NotConnected)
      throw new ApiError('conflict', `The MCP server "${server.name}" was not read. ${error.message}`);
    if (signal.aborted || !(error instanceof UpstreamError || error instanceof ProtocolError)) throw error;
    const health_detail =
      error instanceof UpstreamError ? loggable(error.message) : `It answered with MCP error ${error.code}.`;
    const where = { workspace_id: server.workspace_id, id: server.id };
    await runtime.db.mcpServer.updateMany({
      where,
      data: { health: 'unreachable', health_detail, checked_at: new Date() },
    });
    throw new ApiError('upstream_failed', `The MCP server "${server.name}" could not be read. ${health_detail}`);
  } finally {
    void link.dispose();
  }
}

export async function syncServer(scope: Scope, id: string): Promise<McpServerInput & SyncOutcome> {
  const { runtime, workspaceId } = scope;
  const server = await requireServer(runtime.db, workspaceId, id);
  if (server.transport === 'stdio') {
    throw new ApiError(
      'unprocessable',
      'Sluice cannot reach a local server. Its tools are read each time "sluice mcp wrap" starts it.',
    );
  }
  return {
    ...(await sync(runtime, server, runtime.stopping, scope.actor.member_id)),
    ...(await getServer(scope, server.id)),
  };
}

/** Keeps health current, and catches a changed tool even while no client is listing. */
export const mcpSyncJob: Job<Runtime> = {
  name: 'mcp-sync',
  everyMs: 30_000,
  async run(runtime, signal) {
    const where = { transport: 'http', enabled: true, checked_at: { lt: new Date(Date.now() - RESYNC_AFTER_MS) } };
    const stale = await runtime.db.mcpServer.findMany({ where, orderBy: { checked_at: 'desc' } });
    // A person's grant is used only when they ask.
    const due = stale.filter((server) => openAccess(runtime.keyring, server).auth.type !== 'oauth_per_user');
    const work = async (): Promise<void> => {
      for (let server = due.pop(); server && !signal.aborted; server = due.pop()) {
        await sync(runtime, server, signal).catch((error: unknown) => {
          if (!(error instanceof ApiError)) throw error;
        });
      }
    };
    await Promise.all(Array.from({ length: SERVERS_AT_ONCE }, work));
  },
};
