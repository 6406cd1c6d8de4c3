import type { Page } from '@/lib/contracts/common';
import {
  type emergencyEndpoints,
  type FreezeRecord,
  type FreezeTarget,
  permissionToFreeze,
} from '@/lib/contracts/emergency';
import type { BodyOf, QueryOf } from '@/lib/contracts/endpoint';
import { ApiError, notFound } from '@/lib/contracts/errors';
import type { Config } from '@/lib/engine/config/config';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import { requirePermission, type Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Freeze } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { toPage } from '@/lib/server/platform/paging';
import { frozenId } from './freeze-target';

function configOf({ runtime, workspaceId }: Scope): Promise<Config> {
  return runtime.ledgers.of(workspaceId).refresh();
}

function present(config: Config, row: Freeze): FreezeRecord {
  const target = row.target as FreezeTarget;
  const name =
    target === 'workspace'
      ? 'The workspace'
      : (target === 'key' && config.keyOf(row.target_id)?.key.name) || row.target_id;
  return { ...row, target, name };
}

async function findFreeze(db: Tx, workspace_id: string, id: string): Promise<Freeze> {
  const row = await db.freeze.findUnique({ where: { workspace_id_id: { workspace_id, id } } });
  if (!row) throw notFound('freeze');
  return row;
}

export async function getFreeze(scope: Scope, id: string): Promise<FreezeRecord> {
  return present(await configOf(scope), await findFreeze(scope.runtime.db, scope.workspaceId, id));
}

export async function listFreezes(
  scope: Scope,
  { limit, cursor, run_id, key_id, user_id }: QueryOf<typeof emergencyEndpoints.freezes>,
): Promise<Page<FreezeRecord>> {
  const config = await configOf(scope);
  const byAlias = config.source.freezes.filter(({ aliases }) => aliases?.includes(user_id?.toLowerCase() ?? ''));
  const targets = [
    ...byAlias.map(({ id }) => ({ id })),
    ...(run_id ? [{ target: 'run', target_id: run_id }] : []),
    ...(user_id ? [{ target: 'user', target_id: user_id }] : []),
    ...(key_id ? [{ target: 'key', target_id: config.keyOf(key_id)?.key.lineage_id ?? key_id }] : []),
  ];
  const where = {
    workspace_id: scope.workspaceId,
    id: cursor ? { lt: cursor } : undefined,
    OR: targets.length > 0 ? targets : undefined,
  };
  const rows = await scope.runtime.db.freeze.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 });
  return toPage(
    rows.map((row) => present(config, row)),
    limit,
    ({ id }) => id,
  );
}

export async function freeze(
  scope: Scope,
  body: BodyOf<typeof emergencyEndpoints.freeze>,
): Promise<FreezeRecord & { warnings: string[] }> {
  const { target, reason } = body;
  const { workspaceId: workspace_id, actor } = scope;
  requirePermission(actor, permissionToFreeze(target), `Freezing a ${target}`);
  const config = await configOf(scope);
  const { id: target_id, warning } = await frozenId(scope, config, body);
  const frozen = { workspace_id, target, target_id };
  return changeConfig(scope, async (tx) => {
    if (await tx.freeze.count({ where: frozen })) throw new ApiError('conflict', `This ${target} is already frozen.`);
    const result = present(
      config,
      await tx.freeze.create({ data: { ...frozen, id: newId('frz'), reason, created_by: actor.email } }),
    );
    const after = { target, target_id: frozen.target_id, reason };
    return {
      result: { ...result, warnings: warning ? [warning] : [] },
      changes: [{ action: 'create', resource: 'freeze', resource_id: result.id, name: result.name, after }],
    };
  });
}

export async function thaw(scope: Scope, id: string): Promise<void> {
  const { workspaceId: workspace_id, actor } = scope;
  const config = await configOf(scope);
  await changeConfig(scope, async (tx) => {
    const { target, target_id, reason, name } = present(config, await findFreeze(tx, workspace_id, id));
    requirePermission(actor, permissionToFreeze(target), `Thawing a ${target}`);
    await tx.freeze.delete({ where: { workspace_id_id: { workspace_id, id } } });
    const before = { target, target_id, reason };
    return {
      result: undefined,
      changes: [{ action: 'delete', resource: 'freeze', resource_id: id, name, before, weakens: true }],
    };
  });
}
