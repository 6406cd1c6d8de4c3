import type { Page, PageQuery } from '@/lib/contracts/common';
import { notFound } from '@/lib/contracts/errors';
import type { McpSignIn } from '@/lib/contracts/mcp-sign-in';
import { can } from '@/lib/contracts/roles';
import type { Author } from '@/lib/engine/model/entries';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import { revokeKey, withStatus } from '@/lib/server/identity/keys/keys';
import type { McpSignIn as SignInRow } from '@/lib/server/platform/db/generated/client';
import { pageFrom } from '@/lib/server/platform/paging';

/** A sign-in lasts as long as its key. */
export async function findLiveSignIn({ db }: Runtime, id: string): Promise<SignInRow | undefined> {
  const row = await db.mcpSignIn.findUnique({ where: { id } });
  if (!row) return undefined;
  const key = { workspace_id: row.workspace_id, id: row.key_id, ...withStatus('active') };
  return (await db.agentKey.count({ where: key })) ? row : undefined;
}

/** Without an `actor`, the client has ended it, by signing out, by reusing a token or by staying away. */
export async function endSignIn(runtime: Runtime, id: string, actor?: Author): Promise<undefined> {
  const row = await findLiveSignIn(runtime, id);
  if (row) {
    const author = actor ?? { email: `MCP client ${row.client_name}` };
    await revokeKey({ runtime, workspaceId: row.workspace_id, actor: author }, row.key_id);
  }
  await runtime.db.mcpSignIn.deleteMany({ where: { id } });
}

export async function endSignInAs({ runtime, workspaceId, actor }: Scope, id: string): Promise<undefined> {
  const member_id = can(actor, 'keys:write') ? undefined : actor.member_id;
  if (!(await runtime.db.mcpSignIn.count({ where: { workspace_id: workspaceId, id, member_id } })))
    throw notFound('sign-in');
  return endSignIn(runtime, id, actor);
}

export async function listSignIns(scope: Scope, query: PageQuery): Promise<Page<McpSignIn>> {
  const { db } = scope.runtime;
  const { workspaceId: workspace_id, actor } = scope;
  const rows = await db.mcpSignIn.findMany({
    where: { workspace_id, member_id: actor.member_id },
    orderBy: { id: 'desc' },
  });
  const keys = await db.agentKey.findMany({
    where: { workspace_id, id: { in: rows.map(({ key_id }) => key_id) }, ...withStatus('active') },
  });
  const expiries = new Map(keys.map(({ id, expires_at }) => [id, expires_at?.toISOString() ?? null]));
  const live = rows
    .filter(({ key_id }) => expiries.has(key_id))
    .map((row) => ({ ...row, created_at: row.created_at.toISOString(), expires_at: expiries.get(row.key_id) ?? null }));
  return pageFrom(live, query, ({ id }) => id);
}
