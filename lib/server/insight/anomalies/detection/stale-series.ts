import { BASELINE_HOURS } from '@/lib/engine/anomalies/forecast';
import { WEEK_HOURS } from '@/lib/engine/anomalies/wall-clock';
import { HOUR_MS } from '@/lib/engine/model/units';
import { isScored, REACHES_FLOOR, rescoreHours, type Stretch, stretchesOf } from './hours';
import { NO_KEY } from './imported-keys';
import type { Session } from './session';
import { recordSpikes } from './spikes';

const CANDIDATES = 500;
const HOURS_AT_ONCE = 4000;
/** Hours this near the start of a series bear on the spikes of its first week. */
const HINDSIGHT_MS = (WEEK_HOURS + BASELINE_HOURS) * HOUR_MS;

/** Calls with no key are lent to every key, so they make each key's series of that tool stale. */
export async function markStale({ tx, workspaceId }: Session, hours: Stretch[]): Promise<void> {
  await tx.$executeRaw`
    WITH changed AS (
      SELECT * FROM json_populate_recordset(NULL::anomaly_stale_series, ${JSON.stringify(stretchesOf(hours.filter(isScored)))}::json))
    INSERT INTO anomaly_stale_series AS s SELECT ${workspaceId}, key_id, tool_name, metric, min(start) FROM (
      SELECT key_id, tool_name, metric, start FROM changed
      UNION ALL
      SELECT k.id, c.tool_name, c.metric, c.start FROM changed c, agent_keys k
      WHERE c.key_id = ${NO_KEY} AND k.workspace_id = ${workspaceId} AND EXISTS (
        SELECT FROM anomaly_hours h
        WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (k.workspace_id, k.id, c.tool_name, c.metric))
    ) stale GROUP BY key_id, tool_name, metric
    ON CONFLICT (workspace_id, key_id, tool_name, metric) DO UPDATE SET start = least(s.start, EXCLUDED.start)`;
}

export async function rescoreSeries(session: Session, stretches: Stretch[]): Promise<void> {
  await rescoreHours(session, stretches);
  await recordSpikes(session, stretches);
}

/** Scores a few stale series. Returns false once none is left. */
export async function rescoreStale(session: Session): Promise<boolean> {
  const { tx, workspaceId } = session;
  // A series that never reaches the floor has nothing to score.
  const candidates = await tx.$queryRaw<(Stretch & { last_busy: number | null })[]>`
    SELECT key_id, tool_name, metric, widened.start, (
      SELECT max(h.start) FROM anomaly_hours h
      WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (s.workspace_id, s.key_id, s.tool_name, s.metric)
        AND h.start >= widened.start
        AND (forecast IS NOT NULL OR ${REACHES_FLOOR})
    ) AS last_busy
    FROM anomaly_stale_series s, LATERAL (
      SELECT CASE WHEN s.start <= min(h.start) + ${HINDSIGHT_MS}::float8 THEN least(min(h.start), s.start) ELSE s.start END AS start
      FROM anomaly_hours h
      WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (s.workspace_id, s.key_id, s.tool_name, s.metric)
    ) widened
    WHERE workspace_id = ${workspaceId}
    ORDER BY key_id, tool_name, metric LIMIT ${CANDIDATES}`;
  let hours = 0;
  const taken = candidates.filter(({ start, last_busy }) => {
    if (hours >= HOURS_AT_ONCE) return false;
    // The fortnight before and the hours after are read too, so no series is counted as small.
    if (last_busy !== null) hours += Math.max(HOURS_AT_ONCE / 20, (last_busy - start) / HOUR_MS);
    return true;
  });
  const last = taken.at(-1);
  if (!last) return false;
  await rescoreHours(
    session,
    taken.filter(({ last_busy }) => last_busy !== null),
  );
  // The hours of a finding may be gone, with the import that brought them.
  await recordSpikes(session, taken);
  await tx.$executeRaw`
    DELETE FROM anomaly_stale_series WHERE workspace_id = ${workspaceId}
      AND (key_id, tool_name, metric) <= (${last.key_id}, ${last.tool_name}, ${last.metric})`;
  return true;
}
