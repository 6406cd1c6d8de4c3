import { z } from 'zod';
import { type anomalyEndpoints, type AnomalyInput, FEED_STATUSES, type FeedQuery } from '@/lib/contracts/anomalies';
import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { notFound } from '@/lib/contracts/errors';
import { SEVERITIES } from '@/lib/engine/anomalies/severity';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { AgentKey } from '@/lib/server/platform/db/generated/client';
import { readCursor, toPage, writeCursor } from '@/lib/server/platform/paging';
import { describeKeys, toAnomaly } from '../detection/describe';
import type { StoredFinding } from '../detection/findings';
import { feedSnooze } from '../detection/snooze';

const position = z.tuple([z.int().min(0).max(SEVERITIES.length), z.number(), z.string().regex(/^\w*$/)]);
const TOP: z.output<typeof position> = [SEVERITIES.length, 0, ''];

/** A fix is an ordinary rule, which may have been deleted since. */
async function present(db: Tx, workspaceId: string, findings: StoredFinding[]): Promise<AnomalyInput[]> {
  const keyOf = await describeKeys(db, workspaceId, findings);
  const rules = await db.rule.findMany({
    where: { workspace_id: workspaceId, id: { in: findings.flatMap(({ rule_id }) => rule_id ?? []) } },
    select: { id: true },
  });
  return findings.map((finding) => ({
    ...toAnomaly(finding, keyOf(finding)),
    rule_id: rules.some(({ id }) => id === finding.rule_id) ? finding.rule_id : null,
  }));
}

/** One short index scan for each status and severity, so a page costs the same however many findings there are. */
export async function listAnomalies(
  { runtime: { db }, workspaceId }: Scope,
  { window, from, to, status, kind, limit, cursor }: FeedQuery,
): Promise<ResponseInputOf<typeof anomalyEndpoints.list>> {
  const [severity, lastSeen, id] = cursor ? readCursor(position, cursor) : TOP;
  const now = new Date();
  // A snooze that has run out is still stored as one.
  const stored = status === 'open' ? ['open', 'snoozed'] : status ? [status] : [...FEED_STATUSES];
  const rows = await db.$queryRaw<StoredFinding[]>`
    SELECT a.* FROM generate_series(0, ${severity}::int) AS rank, unnest(${stored}::text[]) AS wanted,
    LATERAL (
      SELECT * FROM anomalies
      WHERE workspace_id = ${workspaceId} AND status = wanted AND severity = rank
        AND last_seen >= ${from?.getTime() ?? now.getTime() - window * 1000}::float8
        AND first_seen <= ${to?.getTime() ?? Number.MAX_SAFE_INTEGER}::float8
        AND (last_seen, id) < (CASE WHEN rank = ${severity}::int THEN ${lastSeen}::float8 ELSE 'Infinity' END, ${id})
        AND (${kind ?? null}::text IS NULL OR kind = ${kind ?? null})
        AND (status <> 'snoozed' OR ${status ?? null}::text IS NULL
          OR (snoozed_until > ${now}::timestamptz) = ${status === 'snoozed'}::boolean)
      ORDER BY last_seen DESC, id DESC LIMIT ${limit + 1}) a
    ORDER BY a.severity DESC, a.last_seen DESC, a.id DESC LIMIT ${limit + 1}`;
  const { items, next_cursor } = toPage(rows, limit, (row) => writeCursor([row.severity, row.last_seen, row.id]));
  return {
    items: await present(db, workspaceId, items),
    next_cursor,
    ...(await feedSnooze(db, workspaceId)),
  };
}

export async function requireFinding(db: Tx, workspaceId: string, id: string): Promise<StoredFinding> {
  const finding = await db.anomaly.findUnique({ where: { workspace_id_id: { workspace_id: workspaceId, id } } });
  if (!finding) throw notFound('finding');
  return finding as StoredFinding;
}

export async function getAnomaly({ runtime: { db }, workspaceId }: Scope, id: string): Promise<AnomalyInput> {
  const [anomaly] = await present(db, workspaceId, [await requireFinding(db, workspaceId, id)]);
  return anomaly as AnomalyInput;
}

/** A key and those that it was rotated into, newest first. */
export function keysOfLineage(db: Tx, workspace_id: string, id: string): Promise<AgentKey[]> {
  return db.agentKey.findMany({
    where: { workspace_id, OR: [{ id }, { options: { path: ['lineage_id'], equals: id } }] },
    orderBy: { id: 'desc' },
  });
}
