import type { ObservedCall } from '@/lib/engine/anomalies/call';
import { novelVisits, rankOfNewHost } from '@/lib/engine/anomalies/hosts';
import { NOVELTY_MS } from '@/lib/engine/anomalies/paths';
import type { Stream } from '@/lib/engine/anomalies/stream';
import { type Finding, findingsAbout, saveFindings, type StoredFinding, withdrawFindings } from './findings';
import { learnFirstSeen } from './first-seen';
import { firstCallAt } from './hours';
import { grow, newFinding, withinQuota } from './quota';
import type { Session } from './session';

export const HOST_PREFIX = 'host ';

export async function recordHosts(
  session: Session,
  { id, quietPaths }: Stream,
  visits: Map<string, ObservedCall[]>,
): Promise<void> {
  const imported = session.importId !== undefined;
  const hosts = [...visits]
    .map(([destination, calls]) => ({ destination, calls, subject: HOST_PREFIX + destination }))
    .filter(({ subject }) => !quietPaths.get(`${id} ${subject}`));
  if (hosts.length === 0) return;
  const reached = await learnFirstSeen(
    session,
    hosts.map(({ subject, calls }) => ({ path: subject, first_seen: calls.find(({ stopped }) => !stopped)?.at })),
  );
  const stored = await findingsAbout(
    session,
    hosts.map(({ subject, calls }) => ({ subject, since: (calls[0]?.at ?? 0) - NOVELTY_MS })),
  );

  const grown: Finding[] = [];
  const fresh: Finding[] = [];
  const disproved: StoredFinding[] = [];
  for (const { destination, calls, subject } of hosts) {
    const reachedAt = reached.get(subject) ?? Infinity;
    const findings = stored.get(subject) ?? [];
    disproved.push(...findings.filter(({ first_seen }) => first_seen > reachedAt));
    const known = findings.findLast(({ first_seen }) => first_seen <= reachedAt);
    const novel = novelVisits(calls, reachedAt, known !== undefined);
    const [first, last] = [novel[0], novel.at(-1)];
    if (!first || !last) {
      if (calls.some(({ stopped }) => !stopped)) quietPaths.set(`${id} ${subject}`, 'always');
      continue;
    }
    const growth = { first_seen: first.at, count: novel.length, last, imported };
    if (known) grown.push(grow(known, growth));
    else fresh.push({ ...newFinding('novel_destination', subject, first, growth), destination });
  }
  await withdrawFindings(session, disproved);
  await saveFindings(session, [...grown, ...(await withinQuota(session, await ranked(session, fresh)))]);
}

/** While the workspace is learning, imported hosts are only learned, and live ones are listed but stay out of the log. */
async function ranked(session: Session, fresh: Finding[]): Promise<Finding[]> {
  const [earliest] = fresh.sort((a, b) => a.first_seen - b.first_seen);
  if (!earliest) return [];
  const workspaceSince = (await firstCallAt(session)) ?? earliest.first_seen;
  const [before] = await session.tx.$queryRaw<{ at: number | null }[]>`
    SELECT max(first_seen) AS at FROM anomalies
    WHERE workspace_id = ${session.workspaceId} AND kind = 'novel_destination' AND status <> 'withdrawn'
      AND first_seen <= ${earliest.first_seen}::float8`;
  let lastNewHostAt = before?.at ?? 0;
  return fresh.flatMap((finding) => {
    const severity = rankOfNewHost(finding.first_seen, workspaceSince, lastNewHostAt);
    if (severity === 0 && finding.imported) return [];
    lastNewHostAt = finding.first_seen;
    return { ...finding, severity, logged_severity: severity === 0 ? severity : null };
  });
}
