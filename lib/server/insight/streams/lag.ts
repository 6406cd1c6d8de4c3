import type { StreamRecord } from '@/lib/contracts/streams';
import { query, type Queryable } from '@/lib/server/decision/ledger/sql';
import { maskHeaders } from '@/lib/server/platform/secrets/headers';
import type { StoredStream } from './stored';

const WITH_LAG = `
  SELECT stream.*, greatest(head.seq - stream.seq, 0)::float8 AS lag,
    (SELECT at FROM events WHERE workspace_id = stream.workspace_id AND events.seq > stream.seq
     ORDER BY events.seq LIMIT 1)::float8 AS oldest_at
  FROM streams stream JOIN log_heads head USING (workspace_id)
  WHERE $1::text IS NULL OR workspace_id = $1 ORDER BY id`;

/** The streams of one workspace or of all, and how far behind each is. */
export async function streamsWithLag(
  db: Queryable,
  workspaceId?: string,
): Promise<(StreamRecord & { workspace_id: string })[]> {
  const rows = await query<StoredStream & { lag: number; oldest_at: number | null }>(db, WITH_LAG, [
    workspaceId ?? null,
  ]);
  const now = Date.now();
  return rows.map((row) => ({
    ...row,
    headers: maskHeaders(row.header_names),
    state: row.enabled ? (row.failures > 0 ? 'failing' : 'ok') : 'paused',
    delivered: Number(row.delivered),
    lag_seconds: Math.max(0, Math.floor((now - (row.oldest_at ?? now)) / 1000)),
  }));
}
