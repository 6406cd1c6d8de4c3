import type { Session } from './session';

/**
 * Stores when these calls first took each path or reached each host, and returns the earliest time known of it.
 * Each import has rows of its own, so that it can be undone.
 */
export async function learnFirstSeen(
  { tx, workspaceId, importId = '' }: Session,
  seen: { path: string; first_seen: number | undefined }[],
): Promise<Map<string, number | null>> {
  const rows = await tx.$queryRaw<{ path: string; first_seen: number | null }[]>`
    WITH seen AS (SELECT path, first_seen FROM json_populate_recordset(NULL::anomaly_paths, ${JSON.stringify(seen)}::json)),
    learned AS (
      INSERT INTO anomaly_paths AS p SELECT ${workspaceId}, path, first_seen, ${importId} FROM seen WHERE first_seen IS NOT NULL
      ON CONFLICT (workspace_id, path, import_id) DO UPDATE SET first_seen = EXCLUDED.first_seen
      WHERE EXCLUDED.first_seen < p.first_seen)
    SELECT path, least(first_seen,
      (SELECT min(p.first_seen) FROM anomaly_paths p WHERE p.workspace_id = ${workspaceId} AND p.path = seen.path)) AS first_seen
    FROM seen`;
  return new Map(rows.map(({ path, first_seen }) => [path, first_seen]));
}
