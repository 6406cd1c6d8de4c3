import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import type { workspaceEndpoints } from '@/lib/contracts/workspaces';
import { newSecret } from '@/lib/server/auth/secrets';
import type { Workspace } from '@/lib/server/db/generated/client';
import type { Scope } from '@/lib/server/http/scope';
import { withStatus } from '@/lib/server/keys/keys';
import { changeConfig } from '@/lib/server/ledger/change-config';
import { ACCESS_TOKEN_PREFIX, credentialExpiry } from '@/lib/server/tokens/tokens';
import { createWorkspace } from './create-workspace';

export async function readWorkspace({
  runtime: { db },
  workspaceId,
  actor,
}: Scope): Promise<ResponseInputOf<typeof workspaceEndpoints.get>> {
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const observing = { workspace_id: workspaceId, mode: 'observe', ...withStatus('active') };
  return { ...workspace, observing_keys: await db.agentKey.count({ where: observing }), you: actor };
}

export function renameWorkspace(scope: Scope, name: string): Promise<Workspace> {
  const where = { id: scope.workspaceId };
  return changeConfig(scope, async (tx) => {
    const before = await tx.workspace.findUniqueOrThrow({ where, select: { name: true } });
    const result = await tx.workspace.update({ where, data: { name } });
    const change = { action: 'update', resource: 'workspace', resource_id: where.id, name, before, after: { name } };
    return { result, changes: before.name === name ? [] : [change] };
  });
}

/** A token cannot reach the new workspace, so its holder is given one that can. A browser needs none. */
export async function addWorkspace(scope: Scope, name: string): Promise<Workspace & { token?: string }> {
  const { runtime, actor } = scope;
  const token =
    actor.token_id === undefined
      ? undefined
      : {
          name: 'First token',
          secret: newSecret(ACCESS_TOKEN_PREFIX),
          expires_at: await credentialExpiry(runtime.db, scope),
        };
  const workspace = await createWorkspace(runtime, { name, owner: { id: actor.user_id, email: actor.email }, token });
  return { ...workspace, token: token?.secret.text };
}
