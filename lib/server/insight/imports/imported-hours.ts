import type { HourTally } from '@/lib/engine/anomalies/tally';
import type { Stretch } from '@/lib/server/insight/anomalies/detection/hours';
import type { Session } from '@/lib/server/insight/anomalies/detection/session';
import { ADD_TO_IMPORTED_HOUR, sumOfSlots } from '@/lib/server/insight/anomalies/detection/slots';
import { markStale } from '@/lib/server/insight/anomalies/detection/stale-series';

const HOURS_AT_ONCE = 2000;

/** The calls alone could not say this later, since the registry that named and priced them may change. */
export async function noteImportedHours({ tx, workspaceId, importId }: Session, hours: HourTally[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO imported_hours AS h
    SELECT ${workspaceId}, ${importId}, key_id, tool_name, metric, start, total, calls, slots
    FROM json_populate_recordset(NULL::imported_hours, ${JSON.stringify(hours)}::json)
    ${ADD_TO_IMPORTED_HOUR}`;
}

/**
 * Takes some of the import's hours out of the baselines. Returns false once none is left.
 * Rows are named by position, where a join may be planned as a scan of the table.
 */
export async function takeBackHours(session: Session): Promise<boolean> {
  const { tx, workspaceId, importId } = session;
  const hours = await tx.$queryRaw<Stretch[]>`
    WITH taken AS (
      DELETE FROM imported_hours WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM imported_hours
        WHERE workspace_id = ${workspaceId} AND import_id = ${importId} LIMIT ${HOURS_AT_ONCE}))
      RETURNING *),
    matched AS (
      SELECT taken.*, h.row, h.calls <= taken.calls AND h.total <= taken.total AS emptied FROM taken, LATERAL (
        SELECT ctid AS row, calls, total FROM anomaly_hours h
        WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric, h.start) =
          (taken.workspace_id, taken.key_id, taken.tool_name, taken.metric, taken.start) LIMIT 1) h),
    deleted AS (DELETE FROM anomaly_hours WHERE ctid = ANY(ARRAY(SELECT row FROM matched WHERE emptied))),
    lowered AS (
      UPDATE anomaly_hours h
      SET total = h.total - m.total, calls = h.calls - m.calls, slots = ${sumOfSlots('h.slots', 'm.slots', '-')}
      FROM matched m WHERE h.ctid = m.row AND h.ctid = ANY(ARRAY(SELECT row FROM matched WHERE NOT emptied)))
    SELECT key_id, tool_name, metric, start FROM taken`;
  await markStale(session, hours);
  return hours.length === HOURS_AT_ONCE;
}
