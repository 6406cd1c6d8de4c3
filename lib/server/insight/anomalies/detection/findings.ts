import { type AnomalyKind, severityRank } from '@/lib/engine/anomalies/severity';
import type { Anomaly } from '@/lib/server/platform/db/generated/client';
import { groupBy } from '@/lib/server/platform/group-by';
import type { Session } from './session';
import { snoozedTopics, topicOf } from './snooze';

type Triage = 'status' | 'severity' | 'logged_severity' | 'snoozed_until' | 'snoozed_by' | 'rule_id' | 'muted';

/** What detection knows of a finding. */
export type Finding = Omit<Anomaly, Triage | 'workspace_id' | 'kind' | 'import_id'> & { kind: AnomalyKind } & Partial<
    Pick<Anomaly, 'severity' | 'logged_severity'>
  >;

export type StoredFinding = Anomaly & { kind: AnomalyKind };

/** By subject, the findings last seen at or after `since`, oldest first. */
export async function findingsAbout(
  { tx, workspaceId }: Session,
  wanted: { subject: string; since: number }[],
): Promise<Map<string, StoredFinding[]>> {
  if (wanted.length === 0) return new Map();
  const findings = await tx.$queryRaw<StoredFinding[]>`
    SELECT a.* FROM (
      SELECT subject, min(since) AS since
      FROM json_to_recordset(${JSON.stringify(wanted)}::json) AS w(subject text, since float8) GROUP BY subject) w,
    LATERAL (
      SELECT * FROM anomalies a
      WHERE a.workspace_id = ${workspaceId} AND a.subject = w.subject AND a.last_seen >= w.since
      ORDER BY a.last_seen) a`;
  return groupBy(findings, ({ subject }) => subject);
}

/** An acknowledged finding opens again when it becomes more severe. One that recurs during a snooze starts snoozed. */
export async function saveFindings(session: Session, findings: Finding[]): Promise<void> {
  if (findings.length === 0) return;
  const { tx, workspaceId, importId } = session;
  const snoozes = await snoozedTopics(session);
  const rows = findings.map((finding) => ({
    ...finding,
    workspace_id: workspaceId,
    import_id: importId,
    muted: false,
    status: snoozes.has(topicOf(finding)) ? 'snoozed' : 'open',
    ...snoozes.get(topicOf(finding)),
    severity: severityRank(finding),
  }));
  await tx.$executeRaw`
    INSERT INTO anomalies AS a SELECT * FROM json_populate_recordset(NULL::anomalies, ${JSON.stringify(rows)}::json)
    ON CONFLICT (workspace_id, id) DO UPDATE SET
      (run_id, first_seen, last_seen, count, observed, baseline, z_score, risky, imported, severity) =
        (EXCLUDED.run_id, EXCLUDED.first_seen, EXCLUDED.last_seen, EXCLUDED.count, EXCLUDED.observed,
         EXCLUDED.baseline, EXCLUDED.z_score, EXCLUDED.risky, EXCLUDED.imported, EXCLUDED.severity),
      status = CASE WHEN a.status = 'withdrawn' OR (a.status = 'acknowledged' AND EXCLUDED.severity > a.severity)
        THEN 'open' ELSE a.status END`;
}

/** They leave the feed, but stay readable: the log and people's comments refer to them. */
export async function withdrawFindings({ tx, workspaceId }: Session, findings: StoredFinding[]): Promise<void> {
  const ids = findings.filter(({ status }) => status !== 'withdrawn').map(({ id }) => id);
  if (ids.length === 0) return;
  await tx.$executeRaw`
    UPDATE anomalies SET status = 'withdrawn' WHERE workspace_id = ${workspaceId} AND id = ANY(${ids}::text[])`;
}
