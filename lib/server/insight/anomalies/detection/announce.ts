import { rankOf, severityOf } from '@/lib/engine/anomalies/severity';
import type { AnomalyEntry, Draft } from '@/lib/engine/model/entries';
import { appendEntries } from '@/lib/server/decision/ledger/append';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Tx } from '@/lib/server/platform/db/client';
import { groupBy } from '@/lib/server/platform/group-by';
import { describeKeys, summarize } from './describe';
import type { StoredFinding } from './findings';
import { feedSnooze, isSnoozed } from './snooze';

const FINDINGS_AT_ONCE = 1000;

/**
 * Appends an entry for each live finding that has opened, or has since become high or critical, and again for
 * one that did so during a snooze that has now ended.
 */
export async function announceFindings(runtime: Runtime): Promise<void> {
  const { db } = runtime;
  const now = new Date();
  const due = await db.$queryRaw<StoredFinding[]>`
    SELECT * FROM anomalies
    WHERE NOT imported AND status <> 'withdrawn' AND (logged_severity IS NULL OR severity > greatest(logged_severity, 1))
    UNION ALL
    SELECT * FROM anomalies a
    WHERE muted AND status IN ('open', 'snoozed') AND severity <= logged_severity
      AND coalesce(snoozed_until <= ${now}::timestamptz, true) AND NOT EXISTS (
        SELECT FROM anomaly_snoozes feed WHERE feed.workspace_id = a.workspace_id AND feed.snoozed_until > ${now}::timestamptz)
    LIMIT ${FINDINGS_AT_ONCE}`;
  for (const [workspaceId, findings] of groupBy(due, ({ workspace_id }) => workspace_id)) {
    const keyOf = await describeKeys(db, workspaceId, findings);
    const feedIsSnoozed = (await feedSnooze(db, workspaceId)).snoozed_until !== null;
    const drafts = findings
      .sort((a, b) => a.first_seen - b.first_seen)
      .map((finding): Draft<AnomalyEntry> => ({
        type: 'anomaly',
        anomaly_id: finding.id,
        kind: finding.kind,
        severity: severityOf(finding.severity),
        summary: summarize(finding, keyOf(finding)),
        tool_name: finding.tool_name,
        from_tool: finding.from_tool ?? undefined,
        destination: finding.destination ?? undefined,
        key_id: finding.key_id,
        run_id: finding.run_id ?? undefined,
        conversation_id: finding.conversation_id ?? undefined,
        ...(finding.severity > (finding.logged_severity ?? Infinity) && { escalated: true }),
        ...((feedIsSnoozed || isSnoozed(finding) || finding.status === 'expected') && { snoozed: true }),
      }));
    await appendEntries(runtime, workspaceId, drafts);
    await markLogged(db, workspaceId, drafts);
  }
}

/** The follower does this too, so a crash just after the append does not log a finding twice. */
export async function markLogged(tx: Tx, workspaceId: string, entries: Draft<AnomalyEntry>[]): Promise<void> {
  for (const alike of groupBy(entries, ({ severity, snoozed }) => `${severity} ${snoozed}`).values()) {
    const rank = rankOf(alike[0]?.severity ?? '');
    const muted = alike[0]?.snoozed === true && rank >= rankOf('high');
    await tx.$executeRaw`
      UPDATE anomalies SET logged_severity = ${rank}, muted = ${muted}
      WHERE workspace_id = ${workspaceId} AND id = ANY(${alike.map(({ anomaly_id }) => anomaly_id)}::text[])
        AND (coalesce(logged_severity, -1) < ${rank} OR (logged_severity = ${rank} AND muted AND NOT ${muted}::boolean))`;
  }
}
