import type { Session } from './session';

const PREFIX = 'name:';

/** Stands in for the id of a key that an import names and the workspace does not have. */
export function unclaimedKeyId(name: string): string {
  return PREFIX + name;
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
      expected, forecast FROM moved
    ON CONFLICT (workspace_id, key_id, tool_name, metric, start)
    DO UPDATE SET total = h.total + EXCLUDED.total, calls = h.calls + EXCLUDED.calls`;
  await tx.$executeRaw`
    UPDATE anomalies SET key_id = ${keyId}, subject = replace(subject, ${JSON.stringify(unclaimed)}, ${JSON.stringify(keyId)})
    WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed}`;
  await tx.$executeRaw`
    WITH moved AS (DELETE FROM anomaly_stale_series WHERE workspace_id = ${workspaceId} AND key_id = ${unclaimed} RETURNING *)
    INSERT INTO anomaly_stale_series AS s SELECT workspace_id, ${keyId}, tool_name, metric, start FROM moved
    ON CONFLICT (workspace_id, key_id, tool_name, metric) DO UPDATE SET start = least(s.start, EXCLUDED.start)`;
}
