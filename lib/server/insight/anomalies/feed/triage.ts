import type { AnomalyInput, NoteAction } from '@/lib/contracts/anomalies';
import type { Page, PageQuery } from '@/lib/contracts/common';
import { ApiError } from '@/lib/contracts/errors';
import { appendEntries } from '@/lib/server/decision/ledger/append';
import { requirePermission, type Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { AnomalyNote, Prisma } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { toPage } from '@/lib/server/platform/paging';
import { statusOf } from '../detection/describe';
import type { StoredFinding } from '../detection/findings';
import { lockSession, type Session } from '../detection/session';
import { AWAKE, clampSnooze, shareSnooze } from '../detection/snooze';
import { rescoreSeries } from '../detection/stale-series';
import { seriesOf } from './charts';
import { getAnomaly, requireFinding } from './read';

type Note = AnomalyNote & { action: NoteAction };

export interface Step {
  action: NoteAction;
  text?: string;
  data: Prisma.AnomalyUpdateManyMutationInput;
}

async function addNote(tx: Tx, scope: Scope, id: string, action: NoteAction, text?: string): Promise<Note> {
  const note = { workspace_id: scope.workspaceId, anomaly_id: id, id: newId('note'), author: scope.actor.email };
  return { ...(await tx.anomalyNote.create({ data: { ...note, action, text } })), action };
}

export async function recordStep(tx: Tx, scope: Scope, id: string, { action, text, data }: Step): Promise<void> {
  await tx.anomaly.updateMany({ where: { workspace_id: scope.workspaceId, id }, data: { ...AWAKE, ...data } });
  await addNote(tx, scope, id, action, text);
}

/** `choose` gives nothing when the finding is already as asked. */
async function triage(
  scope: Scope,
  id: string,
  choose: (finding: StoredFinding, session: Session) => Promise<Step | undefined> | Step | undefined,
): Promise<AnomalyInput> {
  const { runtime, workspaceId, actor } = scope;
  const step = await runtime.db.$transaction(async (tx) => {
    const session = await lockSession(tx, workspaceId);
    const finding = await requireFinding(tx, workspaceId, id);
    if (finding.status === 'withdrawn')
      throw new ApiError('conflict', 'This finding was withdrawn, so it needs no triage.');
    const chosen = await choose(finding, session);
    if (chosen) await recordStep(tx, scope, id, chosen);
    return chosen;
  });
  const anomaly = await getAnomaly(scope, id);
  // These two make detection quieter, so the audit trail has them.
  if (step?.action === 'expect' || step?.action === 'snooze') {
    const summary = `${step.action === 'expect' ? 'Marked as expected' : 'Snoozed'}: ${anomaly.summary}`;
    const { email, user_id, token_id } = actor;
    const note = { action: `anomaly.${step.action}`, summary, details: { anomaly_id: id } };
    await appendEntries(runtime, workspaceId, [{ type: 'note', ...note, actor: { email, user_id, token_id } }]);
  }
  return anomaly;
}

/** Vouches for the spike's hours as they stand, or takes that back, and scores the later hours again. */
async function teach(session: Session, finding: StoredFinding, expected: boolean): Promise<void> {
  const series = seriesOf(finding);
  await session.tx.$executeRaw`
    UPDATE anomaly_hours SET expected = CASE WHEN ${expected}::boolean THEN total ELSE 0 END
    WHERE (workspace_id, key_id, tool_name, metric) = (${session.workspaceId}, ${series.key_id}, ${series.tool_name}, ${series.metric})
      AND start BETWEEN ${session.clock.hourStart(finding.first_seen)}::float8 AND ${finding.last_seen}::float8`;
  await rescoreSeries(session, [{ ...series, start: finding.last_seen + 1 }]);
}

export function acknowledge(scope: Scope, id: string): Promise<AnomalyInput> {
  return triage(scope, id, (finding) =>
    statusOf(finding) === 'open' ? { action: 'acknowledge', data: { status: 'acknowledged' } } : undefined,
  );
}

export function reopen(scope: Scope, id: string): Promise<AnomalyInput> {
  return triage(scope, id, async (finding, session) => {
    const status = statusOf(finding);
    if (status === 'open') return undefined;
    if (status !== 'acknowledged')
      requirePermission(scope.actor, 'anomalies:write', `Reopening a finding that is ${status}`);
    if (status === 'expected') await teach(session, finding, false);
    if (status === 'snoozed') await shareSnooze(session, finding, AWAKE);
    return { action: 'reopen', data: { status: 'open' } };
  });
}

export function snoozeFinding(scope: Scope, id: string, until: Date | null): Promise<AnomalyInput> {
  const snooze = clampSnooze(scope, until);
  return triage(scope, id, async (finding, session) => {
    const status = statusOf(finding);
    if (status === 'snoozed') await shareSnooze(session, finding, snooze);
    if (!snooze.snoozed_until) return status === 'snoozed' ? { action: 'resume', data: { status: 'open' } } : undefined;
    if (status === 'expected') throw new ApiError('conflict', 'This spike is marked as expected. Reopen it first.');
    return { action: 'snooze', text: snooze.snoozed_until.toISOString(), data: { status: 'snoozed', ...snooze } };
  });
}

export function markExpected(scope: Scope, id: string): Promise<AnomalyInput> {
  return triage(scope, id, async (finding, session) => {
    if (finding.kind !== 'rate_spike' && finding.kind !== 'burn_spike') {
      throw new ApiError('unprocessable', 'Only a spike can be marked as expected. Acknowledge this finding instead.');
    }
    if (finding.status === 'expected') return undefined;
    await teach(session, finding, true);
    return { action: 'expect', data: { status: 'expected' } };
  });
}

export async function comment(scope: Scope, id: string, text: string): Promise<Note> {
  await requireFinding(scope.runtime.db, scope.workspaceId, id);
  return addNote(scope.runtime.db, scope, id, 'comment', text);
}

export async function listNotes(scope: Scope, id: string, { limit, cursor }: PageQuery): Promise<Page<Note>> {
  const { db } = scope.runtime;
  await requireFinding(db, scope.workspaceId, id);
  const notes = await db.anomalyNote.findMany({
    where: { workspace_id: scope.workspaceId, anomaly_id: id, id: { gt: cursor } },
    orderBy: { id: 'asc' },
    take: limit + 1,
  });
  return toPage(notes as Note[], limit, (note) => note.id);
}
