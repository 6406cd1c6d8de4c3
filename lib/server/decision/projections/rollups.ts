import type { DecisionEntry, Entry, ResultEntry } from '@/lib/engine/model/entries';
import { HOUR_MS } from '@/lib/engine/model/units';
import { isAllowed, type ReasonCode, type Verdict, VERDICTS } from '@/lib/engine/model/verdict';
import type { Tx } from '@/lib/server/platform/db/client';
import { costOf, isAgentsOffer, isCounted } from './counted';
import { upsert } from './upsert';

export type Dimension = 'all' | 'tool' | 'model' | 'key' | 'tenant' | 'user' | 'rule' | 'key_tool' | 'key_offer';

export const ROLLUP_COUNTS = [...VERDICTS, 'shadowed', 'limit_hits', 'cost_micros'] as const;
export type RollupCounts = Record<(typeof ROLLUP_COUNTS)[number], number>;

export interface RollupRow extends RollupCounts {
  dimension: Dimension;
  bucket_seconds: number;
  /** Its start, in epoch milliseconds. */
  bucket: number;
  value: string;
  last_at: number;
}

const MINUTE_MS = 60_000;
const LIMIT_CODES: readonly ReasonCode[] = ['budget', 'deferred'];

function isLimitHit({ reason_code, waived, rule_id }: NonNullable<DecisionEntry['matches']>[number]): boolean {
  return !waived && (LIMIT_CODES.includes(reason_code) || (reason_code === 'read_only' && rule_id !== reason_code));
}

/** The rows of one dimension. Time never runs backwards, so only the current bucket is looked up. */
function rowsOf(all: RollupRow[], dimension: Dimension, bucketMs = HOUR_MS): (value: string, at: number) => RollupRow {
  const current = new Map<string, RollupRow>();
  return (value, at) => {
    let row = current.get(value);
    if (!row || at >= row.bucket + bucketMs) {
      const counts = {
        allow: 0,
        audit: 0,
        sanitize: 0,
        pending_approval: 0,
        deny: 0,
        shadowed: 0,
        limit_hits: 0,
        cost_micros: 0,
      };
      row = { dimension, bucket_seconds: bucketMs / 1000, bucket: at - (at % bucketMs), value, last_at: at, ...counts };
      current.set(value, row);
      all.push(row);
    }
    row.last_at = at;
    return row;
  };
}

function count(row: RollupRow, verdict: Verdict, shadowVerdict: Verdict | undefined, limitHit: boolean): void {
  row[verdict] += 1;
  if (shadowVerdict && isAllowed(verdict) && !isAllowed(shadowVerdict)) row.shadowed += 1;
  if (limitHit) row.limit_hits += 1;
}

export function rollUp(entries: Entry[]): RollupRow[] {
  const rows: RollupRow[] = [];
  const [minute, hour, rule] = [rowsOf(rows, 'all', MINUTE_MS), rowsOf(rows, 'all'), rowsOf(rows, 'rule')];
  const [tool, model, key] = [rowsOf(rows, 'tool'), rowsOf(rows, 'model'), rowsOf(rows, 'key')];
  const [tenant, keyTool, keyOffer] = [rowsOf(rows, 'tenant'), rowsOf(rows, 'key_tool'), rowsOf(rows, 'key_offer')];
  const user = rowsOf(rows, 'user');

  function rowsFor({ at, kind, tool_name, key_id, tenant_id, user_id }: DecisionEntry | ResultEntry): RollupRow[] {
    const named = kind === 'model' ? model(tool_name.slice('model:'.length), at) : tool(tool_name, at);
    const found = [minute('', at), hour('', at), named, key(key_id, at), keyTool(`${key_id} ${tool_name}`, at)];
    if (tenant_id !== undefined) found.push(tenant(tenant_id, at));
    if (user_id !== undefined) found.push(user(user_id, at));
    return found;
  }

  for (const entry of entries) {
    const cost = costOf(entry);
    if (cost !== 0 && (entry.type === 'result' || entry.type === 'decision'))
      for (const row of rowsFor(entry)) row.cost_micros += cost;
    if (isAgentsOffer(entry)) keyOffer(`${entry.key_id} ${entry.tool_name}`, entry.at)[entry.verdict] += 1;
    if (!isCounted(entry)) continue;
    const limitHit = entry.matches?.some(isLimitHit) === true;
    for (const row of rowsFor(entry)) count(row, entry.verdict, entry.shadow_verdict, limitHit);
    for (const match of entry.matches ?? [])
      count(rule(match.rule_id, entry.at), match.verdict, match.shadow_verdict, isLimitHit(match));
  }
  return rows;
}

export function projectRollups(tx: Tx, workspaceId: string, entries: Entry[]): Promise<void> {
  return upsert(
    tx,
    workspaceId,
    {
      table: 'rollups',
      key: ['dimension', 'bucket_seconds', 'bucket', 'value'],
      sums: ROLLUP_COUNTS,
      latest: ['last_at'],
    },
    rollUp(entries),
  );
}
