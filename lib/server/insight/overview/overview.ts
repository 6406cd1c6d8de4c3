import type { OverviewRecord, Totals } from '@/lib/contracts/overview';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { DAY_MS, toUsd } from '@/lib/engine/model/units';
import { VERDICTS } from '@/lib/engine/model/verdict';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { findEntries } from '@/lib/server/decision/projections/find-entries';
import { ROLLUP_COUNTS, type RollupCounts } from '@/lib/server/decision/projections/rollups';
import { rollupsWithin } from '@/lib/server/decision/projections/rollups-within';
import { term } from '@/lib/server/decision/projections/terms';
import { bucketMsFor, toHistogram } from '@/lib/server/insight/events/buckets';
import type { Reader } from '@/lib/server/insight/events/present';
import { busiest, countsOverTime, MINUTE_MS } from '@/lib/server/insight/events/rollup-reads';
import { timeBounds } from '@/lib/server/insight/events/search';

const TOP = 8;

function totalsOf(rows: RollupCounts[]): Totals {
  const sums = Object.fromEntries(
    ROLLUP_COUNTS.map((name) => [name, rows.reduce((sum, row) => sum + row[name], 0)]),
  ) as RollupCounts;
  return {
    ...sums,
    calls: VERDICTS.reduce((sum, verdict) => sum + sums[verdict], 0),
    cost_usd: toUsd(sums.cost_micros),
  };
}

/** A built-in check or a deleted rule is named by its latest match. */
async function labelOf({ runtime, workspaceId }: Reader, id: string): Promise<string> {
  const rule = await runtime.db.rule.findFirst({ where: { workspace_id: workspaceId, id } });
  if (rule) return (rule.spec as unknown as RuleSpec).label;
  const [latest] = (await findEntries(runtime.pool, workspaceId, {
    terms: [term('rule_id', id)],
    limit: 1,
  })) as DecisionEntry[];
  return latest?.matches?.find(({ rule_id }) => rule_id === id)?.label ?? id;
}

/** By default, the last 24 hours. */
export async function readOverview(reader: Reader, bounds: { from?: Date; to?: Date }): Promise<OverviewRecord> {
  const { runtime, workspaceId } = reader;
  const { from: start, to = Math.max(Date.now(), start ?? 0) } = timeBounds(bounds);
  const from = start ?? to - DAY_MS;
  const span = { from, to };
  const bucketMs = bucketMsFor(span, MINUTE_MS);
  await catchUp(runtime, workspaceId);
  const rollups = await rollupsWithin(runtime.pool, workspaceId, span);
  const [counts, tools, rules, anyCall] = await Promise.all([
    countsOverTime(reader, { dimension: 'all', value: '' }, span, bucketMs),
    busiest(reader, rollups, 'tool', TOP),
    busiest(reader, rollups, 'rule', TOP),
    runtime.db.rollup.findFirst({
      where: { workspace_id: workspaceId, dimension: 'all', bucket_seconds: 3600 },
      orderBy: { bucket: 'desc' },
    }),
  ]);
  return {
    has_traffic: anyCall !== null,
    public_url: runtime.env.publicUrl,
    totals: totalsOf(counts),
    histogram: toHistogram(span, bucketMs, counts),
    whole_hours: rollups.wholeHours,
    top_tools: tools.map((row) => ({ ...totalsOf([row]), tool_name: row.value })),
    top_rules: await Promise.all(
      rules.map(async (row) => ({ ...totalsOf([row]), rule_id: row.value, label: await labelOf(reader, row.value) })),
    ),
  };
}
