import type { LoopTally } from '@/lib/engine/anomalies/tally';
import { type Finding, findingsAbout, saveFindings } from './findings';
import { grow, newFinding, withinQuota } from './quota';
import type { Session } from './session';

export async function recordLoops(session: Session, loops: LoopTally[]): Promise<void> {
  const imported = session.importId !== undefined;
  const stored = await findingsAbout(
    session,
    loops.map(({ group, first_seen }) => ({ subject: group, since: first_seen })),
  );
  const grown = new Set<Finding>();
  const fresh: Finding[] = [];
  for (const { group, first_seen, added, last } of loops) {
    const growth = { first_seen, count: added, last, imported };
    const same = stored.get(group)?.find((known) => known.last_seen >= first_seen && known.first_seen <= last.at);
    if (same) grown.add(grow(same, growth));
    else fresh.push(newFinding('retry_loop', group, last, growth));
  }
  await saveFindings(session, [...grown, ...(await withinQuota(session, fresh))]);
}
