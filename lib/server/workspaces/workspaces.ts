import { newSecret } from '@/lib/server/auth/secrets';
import type { Workspace } from '@/lib/server/db/generated/client';
import type { Scope } from '@/lib/server/http/scope';
import { changeConfig } from '@/lib/server/ledger/change-config';
import { ACCESS_TOKEN_PREFIX, credentialExpiry } from '@/lib/server/tokens/tokens';
import { createWorkspace } from './create-workspace';

export function readWorkspace({ runtime, workspaceId }: Scope): Promise<Workspace> {
  return runtime.db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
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
          name: 'Created with the workspace',
          secret: newSecret(ACCESS_TOKEN_PREFIX),
          expires_at: await credentialExpiry(runtime.db, scope),
        };
  const workspace = await createWorkspace(runtime, { name, owner: { id: actor.user_id, email: actor.email }, token });
  return { ...workspace, token: token?.secret.text };
}
