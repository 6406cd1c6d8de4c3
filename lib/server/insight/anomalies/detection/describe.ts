import type { AnomalyInput, AnomalyStatus } from '@/lib/contracts/anomalies';
import { MANY } from '@/lib/engine/anomalies/call';
import { severityOf, suggestFix } from '@/lib/engine/anomalies/severity';
import type { KeyOptions } from '@/lib/engine/model/config-types';
import { HOUR_MS, toUsd } from '@/lib/engine/model/units';
import type { Tx } from '@/lib/server/platform/db/client';
import { groupBy } from '@/lib/server/platform/group-by';
import type { Finding, StoredFinding } from './findings';
import { unclaimedKeyName } from './imported-keys';
import { isSnoozed } from './snooze';

const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

/** Gives each finding's key as anyone may see it: its name, and the end of its id if others have that name. */
export async function describeKeys(
  db: Tx,
  workspaceId: string,
  findings: Finding[],
): Promise<(finding: Finding) => string> {
  const keys = await db.agentKey.findMany({
    where: { workspace_id: workspaceId, id: { in: [...new Set(findings.map(({ key_id }) => key_id))] } },
    select: { id: true, name: true },
  });
  const names = new Map(keys.map(({ id, name }) => [id, name]));
  const namesakes = await db.agentKey.findMany({
    where: { workspace_id: workspaceId, name: { in: [...names.values()] } },
    select: { id: true, name: true, options: true },
  });
  const originals = groupBy(
    namesakes.filter(({ id, options }) => ((options as KeyOptions).lineage_id ?? id) === id),
    ({ name }) => name,
  );
  return ({ key_id }) => {
    const imported = unclaimedKeyName(key_id);
    if (imported !== undefined) return imported || 'an unnamed key';
    const name = names.get(key_id) ?? 'a deleted key';
    return originals.get(name)?.length === 1 ? name : `${name} (id …${key_id.slice(-4)})`;
  };
}

function span({ first_seen, last_seen }: Finding): string {
  const ms = last_seen - first_seen;
  if (ms >= 2 * HOUR_MS) return `${Math.ceil(ms / HOUR_MS)} hours`;
  if (ms >= 120_000) return `${Math.ceil(ms / 60_000)} minutes`;
  return ms > 1000 ? `${Math.ceil(ms / 1000)} seconds` : 'a second';
}

export function summarize(finding: Finding, key: string): string {
  const { tool_name, from_tool, count, observed, baseline } = finding;
  const many = tool_name === MANY;
  const tool = many ? 'many different tools' : tool_name;
  const calls = whole.format(count);
  switch (finding.kind) {
    case 'rate_spike': {
      const usual = baseline < 1 ? 'none' : `about ${whole.format(baseline)}`;
      return `${key} called ${tool} ${calls} times in ${span(finding)}, against ${usual} expected at that time.`;
    }
    case 'burn_spike': {
      const usual = baseline < 10_000 ? 'nothing' : `about ${dollars.format(toUsd(baseline))}`;
      return `${key} spent ${dollars.format(toUsd(observed))} on ${tool} in ${span(finding)}, against ${usual} expected at that time.`;
    }
    case 'retry_loop':
      return many
        ? `${key} made ${calls} calls in more retry loops than the feed lists one by one.`
        : `${key} called ${tool} ${calls} times in ${span(finding)} with the same arguments.`;
    case 'novel_destination':
      return finding.destination === null
        ? `${key} called more new hosts than the feed lists one by one.`
        : `${key} called ${tool} with ${finding.destination}, a host that this workspace had never reached.`;
    case 'novel_path':
      return many || from_tool === MANY
        ? `${key} took more new paths than the feed lists one by one.`
        : `${key} went from ${from_tool} to ${tool}, a step that this workspace had never made.`;
  }
}

export function statusOf(finding: StoredFinding): AnomalyStatus {
  return finding.status === 'snoozed' && !isSnoozed(finding) ? 'open' : (finding.status as AnomalyStatus);
}

export function toAnomaly(finding: StoredFinding, key: string): AnomalyInput {
  const inUnit = finding.kind === 'burn_spike' ? (micros: number) => toUsd(Math.round(micros)) : Number;
  return {
    ...finding,
    ...(!isSnoozed(finding) && { snoozed_until: null, snoozed_by: null }),
    key,
    status: statusOf(finding),
    severity: severityOf(finding.severity),
    summary: summarize(finding, key),
    observed: inUnit(finding.observed),
    baseline: inUnit(finding.baseline),
    z_score: Math.round(finding.z_score * 10) / 10,
    suggested_fix: suggestFix(finding),
  };
}
