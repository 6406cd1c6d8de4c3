import type { ObservedCall } from '@/lib/engine/anomalies/call';
import { NOVELTY_MS, novelSteps } from '@/lib/engine/anomalies/paths';
import type { Stream } from '@/lib/engine/anomalies/stream';
import { type Finding, findingsAbout, saveFindings, type StoredFinding, withdrawFindings } from './findings';
import { learnFirstSeen } from './first-seen';
import { firstCallAt } from './hours';
import { grow, newFinding, withinQuota } from './quota';
import type { Session } from './session';

export async function recordPaths(
  session: Session,
  { id, quietPaths }: Stream,
  taken: Map<string, ObservedCall[]>,
): Promise<void> {
  const imported = session.importId !== undefined;
  const paths = [...taken].filter(([path, calls]) => {
    const quiet = quietPaths.get(`${id} ${path}`);
    return quiet === undefined || (quiet === 'unless risky' && calls.some(({ risky }) => risky));
  });
  if (paths.length === 0) return;
  const firstSeen = await learnFirstSeen(
    session,
    paths.map(([path, calls]) => ({ path, first_seen: calls[0]?.at })),
  );
  const workspaceSince = (await firstCallAt(session)) ?? 0;
  const stored = await findingsAbout(
    session,
    paths.map(([subject]) => ({ subject, since: 0 })),
  );

  const grown: Finding[] = [];
  const fresh: Finding[] = [];
  const disproved: StoredFinding[] = [];
  for (const [path, calls] of paths) {
    const first_seen = firstSeen.get(path) ?? 0;
    const findings = stored.get(path) ?? [];
    const known = findings.find((finding) => finding.first_seen < first_seen + NOVELTY_MS);
    disproved.push(...findings.filter((finding) => finding !== known));
    const steps = novelSteps(calls, { first_seen, reported: known !== undefined }, workspaceSince);
    const [first] = steps;
    if (!first) {
      quietPaths.set(
        `${id} ${path}`,
        calls.some(({ at }) => at >= first_seen + NOVELTY_MS) ? 'always' : 'unless risky',
      );
      continue;
    }
    const shown = steps.find(({ risky }) => risky) ?? first;
    const growth = {
      first_seen: first.at,
      count: steps.length,
      last: { ...shown, at: (steps.at(-1) ?? first).at },
      imported,
    };
    if (known) grown.push(grow(known, growth));
    else fresh.push(newFinding('novel_path', path, shown, growth));
  }
  const freshPaths = fresh.map(({ subject, risky }) => ({ subject, risky }));
  const admitted = await withinQuota(session, fresh);
  const own = new Set(admitted.map(({ subject }) => subject));
  for (const { subject, risky } of freshPaths) {
    if (!own.has(subject)) quietPaths.set(`${id} ${subject}`, risky ? 'always' : 'unless risky');
  }
  await withdrawFindings(session, disproved);
  await saveFindings(session, [...grown, ...admitted]);
}
