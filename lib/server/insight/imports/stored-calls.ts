import type { Runtime } from '@/lib/server/decision/runtime';
import type { PastCall } from './parse-call';

export interface ImportRef {
  workspace_id: string;
  id: string;
}

/** Time, then line: the order in which the calls are scored and listed. */
export type CallPosition = [at: number, line: number];
export const BEFORE_ALL: CallPosition = [0, 0];

const COLUMNS =
  'at, line, tool_name, key_name, run_id, conversation_id, args_digest, output_digest, egress, destinations, cost_micros';
const DELETE_AT_ONCE = 5000;

// These use the bare driver, which moves many rows several times faster than Prisma.

export async function insertCalls(
  { pool }: Runtime,
  { workspace_id, id }: ImportRef,
  calls: PastCall[],
): Promise<void> {
  await pool.query(
    `WITH progress AS (UPDATE imports SET calls = calls + $4, updated_at = now() WHERE workspace_id = $1 AND id = $2)
     INSERT INTO imported_calls (workspace_id, import_id, ${COLUMNS})
     SELECT $1, $2, ${COLUMNS} FROM json_populate_recordset(NULL::imported_calls, $3::json)`,
    [workspace_id, id, JSON.stringify(calls), calls.length],
  );
}

export async function readCalls(
  { pool }: Runtime,
  { workspace_id, id }: ImportRef,
  after: CallPosition,
  limit: number,
): Promise<PastCall[]> {
  // A limit that the planner cannot see makes it walk the index, even before the table has statistics.
  const { rows } = await pool.query<PastCall>(
    `SELECT ${COLUMNS} FROM imported_calls
     WHERE workspace_id = $1 AND import_id = $2 AND (at, line) > ($3, $4) ORDER BY at, line LIMIT (SELECT $5::int)`,
    [workspace_id, id, ...after, limit],
  );
  return rows;
}

/** Deletes some of an import's calls. Returns false once none is left. */
export async function deleteSomeCalls({ pool }: Runtime, { workspace_id, id }: ImportRef): Promise<boolean> {
  const { rowCount } = await pool.query(
    `DELETE FROM imported_calls WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM imported_calls WHERE workspace_id = $1 AND import_id = $2 LIMIT ${DELETE_AT_ONCE}))`,
    [workspace_id, id],
  );
  return rowCount === DELETE_AT_ONCE;
}
