import type { ListedKey } from '@/lib/contracts/keys';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Scope } from '@/lib/server/decision/scope';
import { findKey } from './key-record';
import { readKeyStates } from './key-states';

/** By key id. It comes from the hourly totals, so that a decision never has to write to its key. */
export async function readLastUses({ runtime, workspaceId }: Scope, keyId?: string): Promise<Map<string, number>> {
  const rows = await runtime.db.rollup.groupBy({
    by: 'value',
    where: { workspace_id: workspaceId, dimension: 'key', value: keyId },
    _max: { last_at: true },
  });
  return new Map(rows.map(({ value, _max }) => [value, Number(_max.last_at)]));
}

export async function readKeyWithLastUse(
  scope: Scope,
  id: string,
): Promise<ListedKey & { last_used_at: number | null }> {
  const key = await findKey(scope.runtime.db, scope.workspaceId, id);
  await catchUp(scope.runtime, scope.workspaceId);
  const withState = await readKeyStates(scope);
  return { ...withState(key), last_used_at: (await readLastUses(scope, id)).get(id) ?? null };
}
