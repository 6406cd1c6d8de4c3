import { findSpikes, type Spike } from '@/lib/engine/anomalies/spikes';
import type { HourTally } from '@/lib/engine/anomalies/tally';
import { HOUR_MS } from '@/lib/engine/model/units';
import { groupBy } from '@/lib/server/platform/group-by';
import { newId } from '@/lib/server/platform/ids';
import { type Finding, findingsAbout, saveFindings, type StoredFinding, withdrawFindings } from './findings';
import {
  addHours,
  isScored,
  loadRaisedHours,
  rescoreHours,
  seriesSubject,
  type StoredHour,
  type Stretch,
  stretchesOf,
} from './hours';
import type { Session } from './session';

/** Each brings a fortnight of hours into memory. */
const SERIES_AT_ONCE = 50;

/** An hour's forecast is made once, when it nears the floor; after that a batch only compares its total. */
export async function recordLiveHours(session: Session, tallies: HourTally[]): Promise<void> {
  const hours = (await addHours(session, tallies)).filter(isScored);
  const unforecast = hours.filter(({ unforecast }) => unforecast);
  const refunded = tallies.filter((hour) => isScored(hour) && hour.total < 0);
  for (const stretches = stretchesOf(unforecast); stretches.length > 0;) {
    await rescoreHours(session, stretches.splice(0, SERIES_AT_ONCE));
  }
  await recordSpikes(session, stretchesOf([...hours, ...refunded]));
}

/** Makes the findings of each stretch agree with its scored hours. */
export async function recordSpikes(session: Session, stretches: Stretch[]): Promise<void> {
  if (stretches.length === 0) return;
  const stored = await findingsAbout(
    session,
    stretches.map((stretch) => ({ subject: seriesSubject(stretch), since: stretch.start - HOUR_MS })),
  );
  // A spike under way is read from its beginning, and a new one may have begun in the hour before.
  const widened = stretches.map((stretch) => {
    const begun = stored.get(seriesSubject(stretch))?.map(({ first_seen }) => session.clock.hourStart(first_seen));
    return { ...stretch, start: Math.min(stretch.start - HOUR_MS, ...(begun ?? [])) };
  });
  const unmatched = new Set<StoredFinding>([...stored.values()].flat());
  const findings: Finding[] = [];
  const outgrown: string[] = [];
  for (const [subject, hours] of groupBy(await loadRaisedHours(session, widened), seriesSubject)) {
    for (const spike of findSpikes(hours)) {
      const overlapping = stored
        .get(subject)
        ?.filter(
          (old) => unmatched.has(old) && old.first_seen <= spike.last.last_at && old.last_seen >= spike.first.start,
        );
      const same = overlapping?.find(({ status }) => status !== 'withdrawn') ?? overlapping?.[0];
      if (same) unmatched.delete(same);
      if (same?.status === 'expected' && spike.outgrown) outgrown.push(same.id);
      findings.push(toFinding(same?.id ?? newId('anm'), subject, spike));
    }
  }
  await withdrawFindings(session, [...unmatched]);
  await saveFindings(session, findings);
  await reopenOutgrown(session, outgrown);
}

/** They are logged afresh, so that people are told as of a new finding. */
async function reopenOutgrown({ tx, workspaceId: workspace_id }: Session, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx.anomaly.updateMany({
    where: { workspace_id, id: { in: ids } },
    data: { status: 'open', logged_severity: null },
  });
  const note = {
    workspace_id,
    author: 'Sluice',
    action: 'reopen',
    text: 'it grew far past what was marked as expected',
  };
  await tx.anomalyNote.createMany({ data: ids.map((anomaly_id) => ({ ...note, anomaly_id, id: newId('note') })) });
}

function toFinding(id: string, subject: string, spike: Spike<StoredHour>): Finding {
  const { first, last, peak } = spike;
  return {
    id,
    kind: first.metric === 'calls' ? 'rate_spike' : 'burn_spike',
    subject,
    quota: null,
    key_id: first.key_id,
    tool_name: first.tool_name,
    from_tool: null,
    destination: null,
    run_id: peak.run_id,
    conversation_id: null,
    first_seen: first.first_at,
    last_seen: last.last_at,
    count: spike.calls,
    observed: spike.total,
    baseline: spike.baseline,
    z_score: spike.z_score,
    risky: peak.risky,
    imported: spike.hours.every(({ imported }) => imported),
  };
}
