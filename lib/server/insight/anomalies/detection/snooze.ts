import { LONGEST_SNOOZE_DAYS } from '@/lib/contracts/anomalies';
import { invalidField } from '@/lib/contracts/errors';
import { DAY_MS } from '@/lib/engine/model/units';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Anomaly } from '@/lib/server/platform/db/generated/client';
import type { Session } from './session';

interface Snooze {
  snoozed_until: Date | null;
  snoozed_by: string | null;
}

export const AWAKE: Snooze = { snoozed_until: null, snoozed_by: null };

/** A snooze ends by the clock alone, so nothing has to run to end it. */
export function isSnoozed({ snoozed_until }: Snooze): boolean {
  return snoozed_until !== null && snoozed_until.getTime() > Date.now();
}

type Topical = Pick<Anomaly, 'kind' | 'key_id' | 'subject'>;

/** What a finding's snooze covers: its series, path or host, or for a loop the same call by the same key in any run. */
export function topicOf({ kind, key_id, subject }: Topical): string {
  return kind === 'retry_loop' ? `${key_id} ${subject.split(' ', 1)[0]}` : subject;
}

function snoozedFindings({ tx, workspaceId }: Session): Promise<(Topical & Snooze & { id: string })[]> {
  return tx.anomaly.findMany({
    where: { workspace_id: workspaceId, snoozed_until: { gt: new Date() } },
    select: { id: true, kind: true, key_id: true, subject: true, snoozed_until: true, snoozed_by: true },
  });
}

export async function snoozedTopics(session: Session): Promise<Map<string, Snooze>> {
  const snoozed = await snoozedFindings(session);
  return new Map(
    snoozed.map(({ snoozed_until, snoozed_by, ...about }) => [topicOf(about), { snoozed_until, snoozed_by }]),
  );
}

/** A finding's recurrences share its snooze, so they follow when it is changed or ended. */
export async function shareSnooze(session: Session, finding: Topical, snooze: Snooze): Promise<void> {
  const alike = (await snoozedFindings(session)).filter((other) => topicOf(other) === topicOf(finding));
  await session.tx.anomaly.updateMany({
    where: { workspace_id: session.workspaceId, id: { in: alike.map(({ id }) => id) } },
    data: { ...snooze, status: snooze.snoozed_until ? 'snoozed' : 'open' },
  });
}

export function clampSnooze({ actor }: Scope, until: Date | null): Snooze {
  if (until === null) return AWAKE;
  const now = Date.now();
  if (until.getTime() <= now) throw invalidField('until', 'must be in the future; send null to resume');
  const snoozed_until = new Date(Math.min(until.getTime(), now + LONGEST_SNOOZE_DAYS * DAY_MS));
  return { snoozed_until, snoozed_by: actor.email };
}

export async function feedSnooze(db: Tx, workspaceId: string): Promise<Snooze> {
  const snooze = await db.anomalySnooze.findUnique({
    where: { workspace_id: workspaceId },
    omit: { workspace_id: true },
  });
  return snooze && isSnoozed(snooze) ? snooze : AWAKE;
}

export function snoozeFeed(scope: Scope, until: Date | null): Promise<Snooze> {
  const snooze = clampSnooze(scope, until);
  const { snoozed_until, snoozed_by } = snooze;
  const where = { workspace_id: scope.workspaceId };
  return changeConfig(scope, async (tx) => {
    const before = await feedSnooze(tx, scope.workspaceId);
    await tx.anomalySnooze.deleteMany({ where });
    if (snoozed_until && snoozed_by) await tx.anomalySnooze.create({ data: { ...where, snoozed_until, snoozed_by } });
    const change = {
      action: snoozed_until ? 'snooze' : 'resume',
      resource: 'anomaly_feed',
      resource_id: scope.workspaceId,
      name: 'Anomaly feed',
      before: { snoozed_until: before.snoozed_until?.toISOString() ?? null },
      after: { snoozed_until: snoozed_until?.toISOString() ?? null },
      weakens: snoozed_until !== null,
    };
    return { result: snooze, changes: snoozed_until || before.snoozed_until ? [change] : [] };
  });
}
