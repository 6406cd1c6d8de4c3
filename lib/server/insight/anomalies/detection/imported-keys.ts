import type { KeyOptions } from '@/lib/engine/model/config-types';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Session } from './session';
import { ADD_TO_IMPORTED_HOUR, sumOfSlots } from './slots';

const PREFIX = 'name:';

/** Stands in for the key of imported calls that name none. */
export const NO_KEY = PREFIX;

/** A name in other letter case will do. Of several keys with one name, the newest that is not revoked is meant. */
export async function findKeysByName(
  db: Tx,
  workspaceId: string,
  names: string[],
): Promise<(name: string) => string | undefined> {
  const keys = await db.agentKey.findMany({
    where: { workspace_id: workspaceId, name: { in: [...new Set(names)], mode: 'insensitive' } },
    orderBy: [{ revoked_at: { sort: 'asc', nulls: 'last' } }, { id: 'asc' }],
    select: { id: true, name: true, options: true },
  });
  const named = keys.map(({ id, name, options }) => [name, (options as KeyOptions).lineage_id ?? id] as const);
  const exact = new Map(named);
  const lowered = new Map(named.map(([name, id]) => [name.toLowerCase(), id]));
  return (name) => exact.get(name) ?? lowered.get(name.toLowerCase());
}

/** Stands in for the id of a key that an import names and the workspace does not have. */
export function unclaimedKeyId(name: string): string {
  return PREFIX + name.toLowerCase();
}

export function unclaimedKeyName(keyId: string): string | undefined {
  return keyId.startsWith(PREFIX) ? keyId.slice(PREFIX.length) : undefined;
}

/** A new key takes over the history that was imported under its name. */
export async function claimImportedHistory(session: Session, keyId: string, name: string): Promise<void> {
  const { tx, workspaceId } = session;
  const unclaimed = unclaimedKeyId(name);
  await tx.$executeRaw`
    WITH moved AS (DELETE FROM anomaly_hours WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed} RETURNING *)
    INSERT INTO anomaly_hours AS h
    SELECT workspace_id, ${keyId}, tool_name, metric, start, total, calls, first_at, last_at, risky, run_id, imported,
      expected, forecast, slots FROM moved
    ON CONFLICT (workspace_id, key_id, tool_name, metric, start)
    DO UPDATE SET total = h.total + EXCLUDED.total, calls = h.calls + EXCLUDED.calls,
      slots = ${sumOfSlots('h.slots', 'EXCLUDED.slots')}`;
  await tx.$executeRaw`
    WITH moved AS (DELETE FROM imported_hours WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed} RETURNING *)
    INSERT INTO imported_hours AS h
    SELECT workspace_id, import_id, ${keyId}, tool_name, metric, start, total, calls, slots FROM moved
    ${ADD_TO_IMPORTED_HOUR}`;
  await tx.$executeRaw`
    UPDATE anomalies SET key_id = ${keyId}, subject = replace(subject, ${JSON.stringify(unclaimed)}, ${JSON.stringify(keyId)})
    WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed}`;
  await tx.$executeRaw`
    WITH moved AS (DELETE FROM anomaly_stale_series WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed} RETURNING *)
    INSERT INTO anomaly_stale_series AS s SELECT workspace_id, ${keyId}, tool_name, metric, start FROM moved
    ON CONFLICT (workspace_id, key_id, tool_name, metric) DO UPDATE SET start = least(s.start, EXCLUDED.start)`;
}
