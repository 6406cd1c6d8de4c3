import { MANY, type ObservedCall } from '@/lib/engine/anomalies/call';
import { HOUR_MS } from '@/lib/engine/model/units';
import { groupBy } from '@/lib/server/platform/group-by';
import { newId } from '@/lib/server/platform/ids';
import { type Finding, findingsAbout } from './findings';
import type { Session } from './session';

export const FINDINGS_PER_HOUR = 50;

/** More calls for a loop, path or host: `count` of them, the last being `last`. */
export interface Growth {
  first_seen: number;
  count: number;
  last: Pick<ObservedCall, 'at' | 'run_id' | 'risky'>;
  imported: boolean;
}

export function grow(finding: Finding, { first_seen, count, last, imported }: Growth): Finding {
  return Object.assign(finding, {
    first_seen: Math.min(finding.first_seen, first_seen),
    last_seen: Math.max(finding.last_seen, last.at),
    count: finding.count + count,
    observed: finding.count + count,
    run_id: finding.imported && !imported ? last.run_id : finding.run_id,
    risky: finding.risky || last.risky,
    imported: finding.imported && imported,
  });
}

export function newFinding(
  kind: 'retry_loop' | 'novel_path' | 'novel_destination',
  subject: string,
  call: ObservedCall,
  { first_seen, count, last, imported }: Growth,
): Finding {
  return {
    id: newId('anm'),
    kind,
    subject,
    // Risky findings have an allowance of their own, so that harmless ones cannot crowd them out.
    quota: `${kind} ${last.risky} ${Math.floor(first_seen / HOUR_MS)} ${call.key_id}`,
    key_id: call.key_id,
    tool_name: call.tool_name,
    from_tool: kind === 'novel_path' ? call.from_tool : null,
    destination: null,
    run_id: call.run_id,
    conversation_id: call.conversation_id,
    first_seen,
    last_seen: last.at,
    count,
    observed: count,
    baseline: 0,
    z_score: 0,
    risky: last.risky,
    imported,
  };
}

/** The findings to save in place of these new ones. Past a key's hourly allowance, the rest share one. */
export async function withinQuota(session: Session, fresh: Finding[]): Promise<Finding[]> {
  if (fresh.length === 0) return [];
  const byQuota = groupBy(fresh, ({ quota }) => quota ?? '');
  const quotas = await session.tx.$queryRaw<{ name: string; used: number }[]>`
    SELECT name, (SELECT count(*) FROM anomalies WHERE workspace_id = ${session.workspaceId} AND quota = name)::int AS used
    FROM unnest(${[...byQuota.keys()]}::text[]) AS name`;
  const admitted = quotas.flatMap(
    ({ name, used }) => byQuota.get(name)?.splice(0, Math.max(0, FINDINGS_PER_HOUR - used)) ?? [],
  );
  const overflowing = [...byQuota].filter(([, rest]) => rest.length > 0);
  const stored = await findingsAbout(
    session,
    overflowing.map(([subject]) => ({ subject, since: 0 })),
  );
  const shared = overflowing.map(([subject, rest]) => {
    const known: Finding | undefined = stored.get(subject)?.[0];
    const merged = (known ? [known, ...rest] : rest).reduce((all, one) =>
      grow(all, { ...one, last: { ...one, at: one.last_seen } }),
    );
    return { ...merged, subject, tool_name: MANY, from_tool: null, destination: null, conversation_id: null };
  });
  return [...admitted, ...shared];
}
