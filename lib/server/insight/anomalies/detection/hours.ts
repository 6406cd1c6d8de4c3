import { BASELINE_HOURS } from '@/lib/engine/anomalies/forecast';
import { forecastFloor, type Hour, Series } from '@/lib/engine/anomalies/series';
import { type HourTally, type SeriesId, WHOLE_WORKSPACE } from '@/lib/engine/anomalies/tally';
import { HOUR_MS } from '@/lib/engine/model/units';
import { Prisma } from '@/lib/server/platform/db/generated/client';
import { NO_KEY } from './imported-keys';
import type { Session } from './session';
import { sumOfSlots } from './slots';

export interface StoredHour extends Hour, Omit<HourTally, 'slots'> {
  imported: boolean;
}

/** A series from one hour on. */
export interface Stretch extends SeriesId {
  start: number;
}

// Two hours more than the baseline, for a change of the clocks.
const HISTORY_MS = (BASELINE_HOURS + 2) * HOUR_MS;

export const REACHES_FLOOR = Prisma.raw(
  `total >= CASE metric WHEN 'calls' THEN ${forecastFloor('calls')} ELSE ${forecastFloor('cost')} END`,
);

/** Halfway from the baseline to the threshold. Of two hours that share a spike, at least one is. */
const IS_RAISED = Prisma.raw(`2 * total >= (forecast->'baseline')::float8 + (forecast->'threshold')::float8`);

export function seriesSubject({ metric, key_id, tool_name }: SeriesId): string {
  return JSON.stringify([metric, key_id, tool_name]);
}

export function isScored({ tool_name }: SeriesId): boolean {
  return tool_name !== WHOLE_WORKSPACE.tool_name;
}

/** Each series once, from the earliest of its hours. */
export function stretchesOf(hours: Stretch[]): Stretch[] {
  const earliest = new Map<string, Stretch>();
  for (const { key_id, tool_name, metric, start } of hours) {
    const stretch = { key_id, tool_name, metric, start };
    const subject = `${metric}\0${key_id}\0${tool_name}`;
    if (start < (earliest.get(subject)?.start ?? Infinity)) earliest.set(subject, stretch);
  }
  return [...earliest.values()];
}

/** Adds to the stored hours, and returns those that need a forecast, or may be part of a spike. */
export function addHours(
  { tx, workspaceId, importId }: Session,
  hours: HourTally[],
): Promise<(Stretch & { unforecast: boolean })[]> {
  const imported = importId !== undefined;
  return tx.$queryRaw`
    WITH added AS (
      INSERT INTO anomaly_hours AS h
      SELECT ${workspaceId}, key_id, tool_name, metric, start, total, calls, first_at, last_at, risky, run_id,
        ${imported}::boolean, 0, NULL, slots
      FROM json_populate_recordset(NULL::anomaly_hours, ${JSON.stringify(hours)}::json)
      ON CONFLICT (workspace_id, key_id, tool_name, metric, start) DO UPDATE SET
        total = h.total + EXCLUDED.total,
        calls = h.calls + EXCLUDED.calls,
        slots = ${sumOfSlots('h.slots', 'EXCLUDED.slots')},
        first_at = least(h.first_at, EXCLUDED.first_at),
        last_at = greatest(h.last_at, EXCLUDED.last_at),
        risky = h.risky OR EXCLUDED.risky,
        run_id = CASE WHEN EXCLUDED.imported AND NOT h.imported THEN h.run_id ELSE coalesce(EXCLUDED.run_id, h.run_id) END,
        imported = h.imported AND EXCLUDED.imported
      RETURNING key_id, tool_name, metric, start, total, forecast)
    SELECT key_id, tool_name, metric, start, forecast IS NULL AND ${REACHES_FLOOR} AS unforecast FROM added a
    WHERE NOT ${imported}::boolean AND (forecast IS NULL AND ${REACHES_FLOOR} OR ${IS_RAISED} OR EXISTS (
      SELECT FROM anomaly_hours h
      WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (${workspaceId}, a.key_id, a.tool_name, a.metric)
        AND h.start BETWEEN a.start - ${HOUR_MS}::float8 AND a.start + ${HOUR_MS}::float8 AND ${IS_RAISED}))`;
}

interface LoadedSeries {
  stretch: Stretch;
  /** Null for a series with no hours. */
  since: number | null;
  hours: Hour[];
  series: Series<Hour>;
}

/**
 * The hours from each stretch's start up to `end`, and the fortnight before them. Calls that were imported with no key
 * stand in for the time before a key's own first hour.
 */
export async function loadSeries(
  { tx, workspaceId, clock }: Session,
  stretches: Stretch[],
  end = Number.MAX_SAFE_INTEGER,
): Promise<LoadedSeries[]> {
  const of = (key: Prisma.Sql | string): Prisma.Sql =>
    Prisma.sql`anomaly_hours h WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (${workspaceId}, ${key}, s.tool_name, s.metric)`;
  const hoursOf = (key: Prisma.Sql | string, last: Prisma.Sql): Prisma.Sql => Prisma.sql`(
    SELECT json_agg(json_build_object(
      'start', h.start, 'total', total, 'calls', calls, 'expected', expected, 'forecast', forecast))::text
    FROM ${of(key)} AND h.start >= s.start - ${HISTORY_MS}::float8 AND h.start <= ${last})`;
  const own = Prisma.raw('s.key_id');
  const rows = await tx.$queryRaw<(Stretch & { since: number | null; hours: string | null; lent: string | null })[]>`
    SELECT s.key_id, s.tool_name, s.metric, s.start,
      least(own.since, (SELECT min(h.start) FROM ${of(NO_KEY)})) AS since,
      ${hoursOf(own, Prisma.sql`${end}::float8`)} AS hours,
      ${hoursOf(NO_KEY, Prisma.sql`least(${end}::float8, own.since - 1)`)} AS lent
    FROM json_populate_recordset(NULL::anomaly_stale_series, ${JSON.stringify(stretches)}::json) s,
      LATERAL (SELECT min(h.start) AS since FROM ${of(own)}) own`;
  return rows.map(({ since, hours: json, lent, ...stretch }) => {
    const [hours = [], earlier = []] = [json, lent].map((text) => JSON.parse(text ?? '[]') as Hour[]);
    const series = new Series(stretch.metric, clock, since ?? stretch.start, [...earlier, ...hours]);
    return { stretch, since, hours, series };
  });
}

/** Forecasts the stretches' hours afresh. */
export async function rescoreHours(session: Session, stretches: Stretch[]): Promise<void> {
  const scored = (await loadSeries(session, stretches)).flatMap(({ stretch, series, hours }) => {
    const hadForecast = new Set(hours.filter(({ forecast }) => forecast));
    const from = hours.reduce((first, { start }) => Math.min(first, start), Infinity);
    const changed = series
      .rescore(Math.max(from, stretch.start))
      .filter((hour) => hour.forecast ?? hadForecast.has(hour));
    return changed.map(({ start, forecast }) => ({ ...stretch, start, forecast }));
  });
  if (scored.length === 0) return;
  // The rows exist. An upsert finds each by its key, where a join may be planned as a scan of the table.
  await session.tx.$executeRaw`
    INSERT INTO anomaly_hours
    SELECT ${session.workspaceId}, key_id, tool_name, metric, start, 0, 0, 0, 0, false, NULL, false, 0, forecast
    FROM json_populate_recordset(NULL::anomaly_hours, ${JSON.stringify(scored)}::json)
    ON CONFLICT (workspace_id, key_id, tool_name, metric, start) DO UPDATE SET forecast = EXCLUDED.forecast`;
}

/** The hours that are raised, with those beside them. */
export function loadRaisedHours({ tx, workspaceId }: Session, stretches: Stretch[]): Promise<StoredHour[]> {
  return tx.$queryRaw`
    SELECT h.* FROM json_populate_recordset(NULL::anomaly_stale_series, ${JSON.stringify(stretches)}::json) s,
    LATERAL (
      SELECT *, bool_or(${IS_RAISED}) OVER (ORDER BY h.start ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS wanted
      FROM anomaly_hours h
      WHERE (h.workspace_id, h.key_id, h.tool_name, h.metric) = (${workspaceId}, s.key_id, s.tool_name, s.metric)
        AND h.start >= s.start) h
    WHERE wanted`;
}

export async function firstCallAt({ tx, workspaceId }: Session): Promise<number | undefined> {
  const first = await tx.anomalyHour.findFirst({
    where: { workspace_id: workspaceId, ...WHOLE_WORKSPACE, metric: 'calls' },
    orderBy: { start: 'asc' },
    select: { first_at: true },
  });
  return first?.first_at;
}
