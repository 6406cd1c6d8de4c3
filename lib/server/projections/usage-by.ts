import { HOUR_MS } from '@/lib/engine/units';
import type { Tx } from '../db/client';
import type { Dimension } from './rollups';

interface UsageQuery {
  dimension: Dimension;
  since: number;
  /** Only the values that begin with it. */
  prefix?: string;
  limit: number;
}

/** Calls, whatever their verdict, and cost for each value of a dimension, busiest first. Call `catchUp` first. */
export function usageBy(
  db: Tx,
  workspaceId: string,
  { dimension, since, prefix = '', limit }: UsageQuery,
): Promise<{ value: string; calls: number; cost_micros: number }[]> {
  return db.$queryRaw`
    SELECT value, sum(allow::bigint + audit + sanitize + pending_approval + deny)::float8 AS calls,
      sum(cost_micros)::float8 AS cost_micros
    FROM rollups
    WHERE workspace_id = ${workspaceId} AND dimension = ${dimension} AND bucket_seconds = ${HOUR_MS / 1000}
      AND bucket > ${since - HOUR_MS} AND starts_with(value, ${prefix})
    GROUP BY value ORDER BY calls DESC, value LIMIT ${limit}`;
}
