import { HOUR_MS } from '@/lib/engine/model/units';
import { rangesBetween, readEntries } from '@/lib/server/decision/ledger/read';
import type { Queryable } from '@/lib/server/decision/ledger/sql';
import { type Dimension, ROLLUP_COUNTS, type RollupRow, rollUp } from './rollups';

const MINUTE_MS = 60_000;
/** Part of an hour is counted from the log if it holds no more than this, so that a read has a bounded cost. */
const MOST_ENTRIES_IN_PART = 2000;

const COUNTS = ROLLUP_COUNTS.join(', ');

/** A table of hourly totals for a FROM clause. Its parameters $1 to $6 are those of `valuesFor`. */
export const ROLLUPS_WITHIN = `(
  SELECT value, bucket, ${COUNTS} FROM rollups
  WHERE workspace_id = $1 AND dimension = $2 AND bucket_seconds = ${HOUR_MS / 1000}
    AND bucket BETWEEN $3 AND $4 AND bucket <> ALL($5::bigint[])
  UNION ALL
  SELECT value, bucket, ${COUNTS} FROM json_to_recordset($6::text::json)
    AS part(value text, bucket bigint, ${ROLLUP_COUNTS.map((name) => `${name} bigint`).join(', ')})) hours`;

export interface RollupsWithin {
  valuesFor(dimension: Dimension): unknown[];
  /** An hour at either end was too busy to split, and counts whole. */
  wholeHours: boolean;
}

const floorTo = (time: number, ms: number): number => Math.floor(time / ms) * ms;

async function rollUpPart(db: Queryable, workspaceId: string, from: number, to: number): Promise<RollupRow[] | null> {
  const ranges = await rangesBetween(db, workspaceId, { from, to });
  if (ranges.reduce((sum, [first, last]) => sum + last - first + 1, 0) > MOST_ENTRIES_IN_PART) return null;
  const pages = ranges.map(([first, last]) =>
    readEntries(db, workspaceId, { after: first - 1, limit: last - first + 1 }),
  );
  return (await Promise.all(pages)).flatMap(rollUp);
}

/** The totals of the minutes that a span touches. They are kept by the hour, so its ends come from the log. */
export async function rollupsWithin(
  db: Queryable,
  workspaceId: string,
  span: { from: number; to: number },
): Promise<RollupsWithin> {
  const from = floorTo(span.from, MINUTE_MS);
  const lastMinuteEnd = floorTo(span.to, MINUTE_MS) + MINUTE_MS - 1;
  const to = lastMinuteEnd < Date.now() ? lastMinuteEnd : floorTo(span.to, HOUR_MS) + HOUR_MS - 1;
  const ends = [floorTo(from, HOUR_MS), floorTo(to, HOUR_MS)];
  const split = [...new Set(ends)].filter((hour) => hour < from || to < hour + HOUR_MS - 1);
  const parts = await Promise.all(
    split.map((hour) => rollUpPart(db, workspaceId, Math.max(from, hour), Math.min(to, hour + HOUR_MS - 1))),
  );
  const replaced = split.filter((_, index) => parts[index]);
  const rows = parts.flatMap((part) => part ?? []);
  return {
    wholeHours: replaced.length < split.length,
    valuesFor: (dimension) => [
      ...[workspaceId, dimension, ...ends, replaced],
      JSON.stringify(rows.filter((row) => row.dimension === dimension)),
    ],
  };
}
