import type { Page, PageQuery } from '@/lib/contracts/common';
import type { McpGrantInput } from '@/lib/contracts/mcp-grants';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import { pageFrom } from '@/lib/server/platform/paging';
import { openAccess } from '@/lib/server/policy/mcp-review/access';
import { requireServer, serverChange } from '@/lib/server/policy/mcp-review/views';
import { grants } from './grant';
import { revoke } from './revoke';

export const grantChange = (action: 'connect' | 'disconnect', server: McpServer): ConfigChange =>
  serverChange(action, server, {});

export async function listOwnGrants(
  { runtime: { db, keyring }, workspaceId, actor: { member_id } }: Scope,
  query: PageQuery,
): Promise<Page<McpGrantInput>> {
  const servers = await db.mcpServer.findMany({
    where: { workspace_id: workspaceId },
    include: { grants: { where: { member_id } } },
    orderBy: { name: 'asc' },
  });
  const views = servers.flatMap(({ grants: [grant], ...server }): McpGrantInput[] => {
    const { url, auth } = openAccess(keyring, server);
    // One that is off is still shown to those who may want to disconnect from it.
    if (!url || auth.type !== 'oauth_per_user' || !(server.enabled || grant)) return [];
    const status = grant ? (grant.sealed ? 'connected' : 'ended') : 'not_connected';
    const { id: server_id, name } = server;
    return [{ server_id, name, host: new URL(url).host, status, connected_at: grant?.created_at ?? null }];
  });
  return pageFrom(views, query, ({ server_id }) => server_id);
}

export async function disconnect(scope: Scope, id: string): Promise<undefined> {
  const { runtime, workspaceId: workspace_id, actor } = scope;
  const { server, row } = await changeConfig(scope, async (tx) => {
    const server = await requireServer(tx, workspace_id, id);
    const where = { workspace_id, server_id: server.id, member_id: actor.member_id };
    const row = await tx.mcpGrant.findFirst({ where });
    await tx.mcpGrant.deleteMany({ where });
    return { result: { server, row }, changes: row ? [grantChange('disconnect', server)] : [] };
  });
  const { auth } = openAccess(runtime.keyring, server);
  if (row?.sealed && auth.type === 'oauth_per_user')
    await revoke(runtime, grants.open(runtime.keyring, row, row.sealed), auth);
}
