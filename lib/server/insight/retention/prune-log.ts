import { seqAtTime } from '@/lib/server/decision/ledger/read';
import { query } from '@/lib/server/decision/ledger/sql';
import { forgetIdsInAnomalies } from './anomaly-ids';
import { moveStart } from './move-start';
import { deleteWhere, type Sweep } from './sweep';

/** Entries that the state, a follower or a stream has yet to read are kept. */
const READ_BY_ALL = `
  SELECT least(folded_seq, (SELECT min(seq) FROM log_cursors WHERE workspace_id = $1),
    (SELECT min(seq) FROM streams WHERE workspace_id = $1))::float8 AS seq
  FROM log_heads WHERE workspace_id = $1`;

/** The terms by which the audit log is searched. */
const OF_CHANGES = `term ~ '^(type:config$|(resource|resource_id|weakens|actor):)'`;
const IS_KEPT = 'EXISTS (SELECT FROM kept_changes kept WHERE kept.workspace_id = $1 AND kept.seq = events.seq)';
/**
 * Cells named after a run, a conversation, a user or an agent (see `principalOf`): a run's own state, and counters that
 * have no window. One with a window lapses by itself, and must count until then.
 */
const IS_NAMED = `key ~ '^[^:]+:[ib]' AND (key ~ '^[rm]:' OR expires_at IS NULL)`;

/** Deletes the log's oldest entries and what was derived from them. Configuration changes have a time of their own. */
export async function pruneLog(sweep: Sweep, olderThan: number, changesOlderThan: number | undefined): Promise<void> {
  const { runtime, workspaceId } = sweep;
  const lastBefore = async (time: number): Promise<number> => (await seqAtTime(runtime.pool, workspaceId, time)) - 1;
  const [read] = await query<{ seq: number }>(runtime.pool, READ_BY_ALL, [workspaceId]);
  const { seq, changes } = await moveStart(sweep, {
    seq: Math.min(read?.seq ?? 0, await lastBefore(olderThan)),
    changesAfter: changesOlderThan === undefined ? 0 : await lastBefore(changesOlderThan),
  });
  await forgetIdsInAnomalies(sweep, olderThan);
  // Events go last, so that a sweep that is interrupted finds its work again.
  const doomed = `seq <= $2 AND NOT ${IS_KEPT}`;
  const [left] = await query(runtime.pool, `SELECT 1 FROM events WHERE workspace_id = $1 AND ${doomed} LIMIT 1`, [
    workspaceId,
    seq,
  ]);
  if (!left) return;
  await deleteWhere(sweep, 'event_terms', `last_seq <= $2 AND NOT ${OF_CHANGES}`, seq);
  await deleteWhere(sweep, 'event_terms', 'last_seq <= $2', changes.after);
  await deleteWhere(sweep, 'runs', 'last_seq <= $2', seq);
  await deleteWhere(sweep, 'rollups', 'last_at < $2', olderThan);
  await deleteWhere(sweep, 'cells', `seq <= $2 AND ${IS_NAMED}`, seq);
  for (const table of ['approvals', 'payloads']) await deleteWhere(sweep, table, 'seq <= $2', seq);
  await deleteWhere(sweep, 'events', doomed, seq);
}
