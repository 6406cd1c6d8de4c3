import { ApiError } from '@/lib/contracts/errors';
import { CLOCK_TOLERANCE_MS } from '@/lib/engine/model/units';
import { query, type Queryable } from './sql';

/** The clock was set back from the time `from` to the time `at`, just before this position. */
interface Rewind {
  seq: number;
  at: number;
  from: number;
}

/** The end of a workspace's log. */
export interface Head {
  seq: number;
  at: number;
  hash: string;
  rewinds: Rewind[];
}

export interface StoredHead extends Head {
  folded_seq: number;
}

const MAX_REWINDS = 50;

/** The head at the time of the next entries. Time stands still for a clock that is a little behind, and else follows it. */
export function headAt({ seq, hash, at, rewinds }: Head, now: number): Head {
  if (now >= at - CLOCK_TOLERANCE_MS) return { seq, hash, at: Math.max(at, now), rewinds };
  return { seq, hash, at: now, rewinds: [...rewinds, { seq: seq + 1, at: now, from: at }].slice(-MAX_REWINDS) };
}

/** When the clock was set back, if the log has times that are still to come. */
export function setBackAt({ at, rewinds }: Head): number | undefined {
  return rewinds.findLast(({ from }) => at < from)?.at;
}

async function selectHead(db: Queryable, sql: string, workspaceId: string): Promise<StoredHead> {
  const [row] = await query<Omit<StoredHead, 'at'> & { last_at: string }>(db, sql, [workspaceId]);
  if (!row) throw new ApiError('not_found', 'This workspace no longer exists.');
  return {
    seq: Number(row.seq),
    at: Number(row.last_at),
    hash: row.hash,
    rewinds: row.rewinds,
    folded_seq: Number(row.folded_seq),
  };
}

export function readHead(db: Queryable, workspaceId: string, lock = false): Promise<StoredHead> {
  return selectHead(db, `SELECT * FROM log_heads WHERE workspace_id = $1${lock ? ' FOR UPDATE' : ''}`, workspaceId);
}

export function createOrLockHead(tx: Queryable, workspaceId: string): Promise<StoredHead> {
  const sql =
    'INSERT INTO log_heads (workspace_id) VALUES ($1) ON CONFLICT (workspace_id) DO UPDATE SET seq = log_heads.seq RETURNING *';
  return selectHead(tx, sql, workspaceId);
}
