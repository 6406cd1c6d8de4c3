import { LRUCache } from 'lru-cache';
import type { Entry } from '@/lib/engine/model/entries';
import type { Tx } from '@/lib/server/platform/db/client';
import type { LogAccess } from './ledgers';
import { readEntries } from './read';
import { RecentEntries } from './recent-entries';
import { query, type Queryable } from './sql';

/** Gets each entry exactly once, in order. It must use only its `tx`, and must not change the entries. */
export type Follower = (tx: Tx, workspaceId: string, entries: Entry[]) => Promise<unknown>;

const CHUNK = 10_000;

const LAGGING = `
  SELECT workspace_id, head.seq, coalesce(followed.seq, 0) AS after
  FROM log_heads head LEFT JOIN (SELECT * FROM log_cursors WHERE name = $1) followed USING (workspace_id)
  WHERE head.seq > coalesce(followed.seq, 0)`;

/** Rough, since it only bounds what is kept. */
const ENTRY_CHARS = 700;
/** Each follower comes by once a second. */
const KEPT = { ms: 1500, chars: 16_000_000 };

/** Followers keep close together, so what the first one reads is kept for the others. */
const lately = new LRUCache<string, RecentEntries<Entry>>({ max: 1000, ttl: KEPT.ms, ttlAutopurge: true });

async function entriesAfter(db: Queryable, workspaceId: string, after: number, limit: number): Promise<Entry[]> {
  const recent = lately.get(workspaceId) ?? new RecentEntries<Entry>(KEPT);
  const known = recent.after(after, limit);
  if (known.length === limit) return known;
  const from = after + known.length;
  const read = await readEntries(db, workspaceId, { after: from, limit: limit - known.length });
  if (read.at(-1)?.seq === from + read.length) recent.add(from + 1, read, read.length * ENTRY_CHARS);
  lately.set(workspaceId, recent);
  return known.concat(read);
}

/** Hands over one chunk, and moves the cursor in the same transaction. Returns where the cursor now is. */
function followChunk(
  { db }: LogAccess,
  name: string,
  workspaceId: string,
  through: number,
  follower: Follower,
): Promise<number> {
  return db.$transaction(async (tx) => {
    const [cursor] = await query<{ seq: string }>(
      tx,
      `INSERT INTO log_cursors (workspace_id, name) VALUES ($1, $2)
       ON CONFLICT (workspace_id, name) DO UPDATE SET seq = log_cursors.seq RETURNING seq`,
      [workspaceId, name],
    );
    const after = Number(cursor?.seq);
    if (after >= through) return after;
    const entries = await entriesAfter(tx, workspaceId, after, Math.min(CHUNK, through - after));
    if (entries.length > 0) await follower(tx, workspaceId, entries);
    const seq = entries.at(-1)?.seq ?? through;
    await query(tx, 'UPDATE log_cursors SET seq = $3 WHERE workspace_id = $1 AND name = $2', [workspaceId, name, seq]);
    return seq;
  });
}

/** Brings a follower up to where the logs stand now, taking workspaces in turn so that a busy one starves none. */
export async function followLog(
  runtime: LogAccess,
  name: string,
  follower: Follower,
  onlyWorkspaceId?: string,
): Promise<void> {
  type Lag = { workspace_id: string; seq: string; after: string | number };
  const lagging = onlyWorkspaceId
    ? await query<Lag>(runtime.pool, `${LAGGING} AND workspace_id = $2`, [name, onlyWorkspaceId])
    : await query<Lag>(runtime.pool, LAGGING, [name]);
  const failures: unknown[] = [];
  for (let lag = lagging.shift(); lag; lag = lagging.shift()) {
    const through = Number(lag.seq);
    try {
      // Read ahead of the transaction, which on the embedded database keeps decisions waiting.
      await entriesAfter(
        runtime.pool,
        lag.workspace_id,
        Number(lag.after),
        Math.min(CHUNK, through - Number(lag.after)),
      );
      const after = await followChunk(runtime, name, lag.workspace_id, through, follower);
      if (after < through) lagging.push({ ...lag, after });
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
