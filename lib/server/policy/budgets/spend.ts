import type { spendEndpoint } from '@/lib/contracts/budgets';
import type { QueryOf, ResponseInputOf } from '@/lib/contracts/endpoint';
import { invalidField } from '@/lib/contracts/errors';
import { DAY_MS, HOUR_MS, toUsd } from '@/lib/engine/model/units';
import { query } from '@/lib/server/decision/ledger/sql';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { ROLLUPS_WITHIN, rollupsWithin } from '@/lib/server/decision/projections/rollups-within';
import type { Scope } from '@/lib/server/decision/scope';

interface Sums {
  value: string;
  calls: number;
  micros: number;
  limit_hits: number;
}

const LISTED = 100;
const CHARTED = 5;
const MAX_BUCKETS = 90;

const SUMS =
  'sum(allow + audit + sanitize)::float8 AS calls, sum(cost_micros)::float8 AS micros, sum(limit_hits)::float8 AS limit_hits';

export async function readSpend(
  { runtime, workspaceId }: Scope,
  { by, from, to }: QueryOf<typeof spendEndpoint>,
): Promise<ResponseInputOf<typeof spendEndpoint>> {
  const end = to?.getTime() ?? Math.max(Date.now(), from?.getTime() ?? 0);
  const span = { from: from?.getTime() ?? end - DAY_MS, to: end };
  const start = Math.floor(span.from / HOUR_MS) * HOUR_MS;
  if (span.from > end) throw invalidField('from', 'must not be after to');
  const stepMs = HOUR_MS * Math.ceil((end - start + 1) / HOUR_MS / MAX_BUCKETS);
  await catchUp(runtime, workspaceId);

  const rollups = await rollupsWithin(runtime.pool, workspaceId, span);
  const range = rollups.valuesFor(by);
  const order = 'ORDER BY micros DESC, limit_hits DESC, calls DESC, value';
  const listed = await query<Sums>(
    runtime.pool,
    `SELECT value, ${SUMS} FROM ${ROLLUPS_WITHIN} GROUP BY value ${order} LIMIT ${LISTED}`,
    range,
  );
  const charted = listed.slice(0, CHARTED).map(({ value }) => value);
  const cells = await query<Omit<Sums, 'value'> & { slot: number; series: number | null }>(
    runtime.pool,
    `SELECT ((bucket - $3) / $7)::int AS slot, array_position($8::text[], value) AS series, ${SUMS} FROM ${ROLLUPS_WITHIN} GROUP BY 1, 2`,
    [...range, stepMs, charted],
  );

  const zeros = (): number[] => Array<number>(charted.length + 1).fill(0);
  const buckets = Array.from({ length: Math.floor((end - start) / stepMs) + 1 }, (_, slot) => ({
    at: start + slot * stepMs,
    cost_usd: zeros(),
    limit_hits: zeros(),
  }));
  for (const { slot, series, micros, limit_hits } of cells) {
    const [bucket, index] = [buckets[slot], series === null ? charted.length : series - 1];
    if (bucket) [bucket.cost_usd[index], bucket.limit_hits[index]] = [toUsd(micros), limit_hits];
  }
  const config = by === 'key' ? await runtime.ledgers.of(workspaceId).refresh() : undefined;
  const total = (field: 'calls' | 'micros' | 'limit_hits'): number => cells.reduce((sum, cell) => sum + cell[field], 0);
  return {
    total: { calls: total('calls'), cost_usd: toUsd(total('micros')), limit_hits: total('limit_hits') },
    items: listed.map(({ value: id, calls, micros, limit_hits }) => ({
      id,
      name: config?.keyOf(id)?.key.name ?? id,
      calls,
      cost_usd: toUsd(micros),
      limit_hits,
    })),
    buckets,
    whole_hours: rollups.wholeHours,
  };
}
