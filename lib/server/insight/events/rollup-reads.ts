import { HOUR_MS } from '@/lib/engine/model/units';
import { VERDICTS } from '@/lib/engine/model/verdict';
import { query } from '@/lib/server/decision/ledger/sql';
import { type Dimension, ROLLUP_COUNTS, type RollupCounts } from '@/lib/server/decision/projections/rollups';
import { ROLLUPS_WITHIN, type RollupsWithin } from '@/lib/server/decision/projections/rollups-within';
import type { Span } from './buckets';
import type { Reader } from './present';

export const MINUTE_MS = 60_000;

const SUMS = ROLLUP_COUNTS.map((column) => `sum(${column})::float8 AS ${column}`).join(', ');

/** Buckets of a size whose start lies in [from, until). */
type Stretch = [bucketMs: number, from: number, until: number];

const floorTo = (time: number, ms: number): number => Math.floor(time / ms) * ms;

/** Only `all` is kept by the minute; it uses hours for the middle of a long span, and is exact to the minute. */
function stretchesOf(dimension: Dimension, { from, to }: Span, bucketMs: number): Stretch[] {
  if (dimension !== 'all') return [[HOUR_MS, floorTo(from, HOUR_MS), to + 1]];
  const [start, firstHour, lastHour] = [
    floorTo(from, MINUTE_MS),
    floorTo(from + HOUR_MS - 1, HOUR_MS),
    floorTo(to + 1, HOUR_MS),
  ];
  if (bucketMs < HOUR_MS) return [[MINUTE_MS, start, to + 1]];
  return [
    [MINUTE_MS, start, firstHour],
    [HOUR_MS, firstHour, lastHour],
    [MINUTE_MS, lastHour, to + 1],
  ];
}

export async function countsOverTime(
  { runtime, workspaceId }: Reader,
  { dimension, value }: { dimension: Dimension; value: string },
  span: Span,
  bucketMs: number,
): Promise<(RollupCounts & { at: number })[]> {
  const stretches = stretchesOf(dimension, span, bucketMs).map(([ms, from, until]) =>
    query<RollupCounts & { at: number }>(
      runtime.pool,
      `SELECT (bucket - bucket % $7)::float8 AS at, ${SUMS} FROM rollups
       WHERE workspace_id = $1 AND dimension = $2 AND value = $3 AND bucket_seconds = $4 AND bucket >= $5 AND bucket < $6 GROUP BY 1`,
      [workspaceId, dimension, value, ms / 1000, from, until, bucketMs],
    ),
  );
  return (await Promise.all(stretches)).flat();
}

export function busiest(
  { runtime }: Reader,
  rollups: RollupsWithin,
  dimension: Dimension,
  limit: number,
): Promise<(RollupCounts & { value: string })[]> {
  return query(
    runtime.pool,
    `SELECT value, ${SUMS} FROM ${ROLLUPS_WITHIN}
     GROUP BY value ORDER BY sum(${VERDICTS.join(' + ')}) DESC, value LIMIT $7`,
    [...rollups.valuesFor(dimension), limit],
  );
}
