import { sameJson } from '@/lib/contracts/patch';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Access, ServerId } from '@/lib/server/policy/mcp-review/access';

/** What people agreed to when they connected. A new secret or scope is for the same client at the same host. */
function agreedTo({ url, auth }: Access): unknown {
  return url && auth.type === 'oauth_per_user' ? [new URL(url).origin, auth.issuer ?? '', auth.client_id ?? ''] : null;
}

/** Ends the grants that a change to a server leaves behind, and counts them. */
export async function endOutdatedGrants(tx: Tx, server: ServerId, before: Access, after: Access): Promise<number> {
  if (sameJson(agreedTo(before), agreedTo(after))) return 0;
  return (await tx.mcpGrant.deleteMany({ where: { workspace_id: server.workspace_id, server_id: server.id } })).count;
}
