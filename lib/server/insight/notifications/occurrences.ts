import type { NotificationEvent } from '@/lib/contracts/notifications';
import type { AnomalyEntry, ApprovalEntry, ConfigEntry, DecisionEntry, Entry } from '@/lib/engine/model/entries';
import { entryId, idAt, seqIn } from '@/lib/engine/model/entry-id';

/** Something in the log that people should hear of. Fields are picked one by one, so no argument can come along. */
export interface Occurrence {
  event: NotificationEvent;
  at: number;
  /** Occurrences with the same topic share a quota. */
  topic: string;
  summary: string;
  /** The console page that shows it. */
  path: string;
  /** The channels that a rule or tool names for it. */
  channels?: string[];
  data: Record<string, unknown>;
}

const SEVERE = new Set(['high', 'critical']);

const approvalPath = (id: string): string => `/firewall/approvals?approval=${id}`;

function callFields(workspaceId: string, entry: DecisionEntry): Record<string, unknown> {
  const { tool_name, risk_tier, key_id, run_id, agent_id, tenant_id } = entry;
  return { decision_id: entryId(workspaceId, entry), tool_name, risk_tier, key_id, run_id, agent_id, tenant_id };
}

function waiting(
  { at, approval_id = '', tool_name }: DecisionEntry | ApprovalEntry,
  { channels, expires_at = at }: Pick<ApprovalEntry, 'channels' | 'expires_at'>,
  fields: Record<string, unknown>,
): Occurrence[] {
  const data = { approval_id, ...fields, expires_at: new Date(expires_at).toISOString() };
  const summary = `A call to ${tool_name} is waiting for approval.`;
  return [{ event: 'approval.requested', at, topic: '', summary, path: approvalPath(approval_id), channels, data }];
}

/** Nobody is disturbed for a call that the reviewer may release, until it hands the call over, or for a user's own prompt. */
function approvalRequested(workspaceId: string, entry: DecisionEntry): Occurrence[] {
  const { approval, matches = [] } = entry;
  if (!approval || approval.prompted || approval.review === 'release') return [];
  const held_by = matches
    .filter(({ verdict, waived }) => verdict === 'pending_approval' && !waived)
    .map(({ label }) => label);
  return waiting(entry, approval, { ...callFields(workspaceId, entry), held_by });
}

function approvalHandedOver(workspaceId: string, entry: ApprovalEntry): Occurrence[] {
  const { handed_over, approval_id, tool_name, key_id, run_id } = entry;
  const decision_id = idAt('dec', workspaceId, seqIn(approval_id));
  return handed_over ? waiting(entry, entry, { decision_id, tool_name, key_id, run_id, ...handed_over }) : [];
}

function sequencesMatched(workspaceId: string, entry: DecisionEntry): Occurrence[] {
  if (entry.kind === 'offer' || entry.twin_of) return [];
  // A waived match was announced when the call was held.
  const matches = (entry.matches ?? []).filter(({ reason_code, waived }) => reason_code === 'sequence' && !waived);
  return matches.map(({ rule_id, label, shadow_verdict }) => ({
    event: 'sequence.matched',
    at: entry.at,
    topic: rule_id,
    summary: `A call to ${entry.tool_name} completed the sequence "${label}"${shadow_verdict ? ', which is not enforced' : ''}.`,
    path: `/firewall/events?rule_id=${rule_id}&event=${entryId(workspaceId, entry)}`,
    data: { ...callFields(workspaceId, entry), rule_id, rule_label: label, verdict: entry.verdict, shadow_verdict },
  }));
}

function approvalDecided({
  step,
  at,
  approval_id,
  by,
  by_requester,
  tool_name,
  key_id,
  run_id,
  channels,
  edited_digest,
  prompted,
}: ApprovalEntry): Occurrence[] {
  if (prompted || (step !== 'approved' && step !== 'rejected')) return [];
  const summary = `${by} ${step} a call to ${tool_name}${edited_digest ? ', with edited arguments' : ''}.`;
  const data = {
    approval_id,
    state: step,
    by,
    by_requester,
    edited: edited_digest !== undefined,
    tool_name,
    key_id,
    run_id,
  };
  return [{ event: 'approval.decided', at, topic: '', summary, path: approvalPath(approval_id), channels, data }];
}

function protectionWeakened({ weakens, at, action, resource, resource_id, name, actor }: ConfigEntry): Occurrence[] {
  if (!weakens) return [];
  const deed = `${action} ${resource}`.replaceAll('_', ' ');
  const summary = `${actor.email} weakened a protection: ${deed} "${name}".`;
  return [
    {
      event: 'protection.weakened',
      at,
      topic: '',
      summary,
      path: '/audit',
      data: { action, resource, resource_id, name, by: actor.email },
    },
  ];
}

function mcpToolChanged({ at, action, resource, resource_id, name }: ConfigEntry): Occurrence[] {
  if (resource !== 'mcp_server' || !['withdraw_tool', 'offer_definition'].includes(action)) return [];
  const summary =
    action === 'withdraw_tool'
      ? `${name} is withdrawn until someone accepts its new definition.`
      : `A client has a new definition of ${name}, and cannot use it until someone accepts it.`;
  const data = { server_id: resource_id, tool_name: name };
  return [{ event: 'mcp_tool.changed', at, topic: '', summary, path: `/firewall/mcp-servers/${resource_id}`, data }];
}

function anomalyDetected({
  snoozed,
  at,
  anomaly_id,
  kind,
  severity,
  summary,
  tool_name,
  from_tool,
  destination,
  key_id,
  run_id,
}: AnomalyEntry): Occurrence[] {
  if (snoozed || !SEVERE.has(severity)) return [];
  const data = { anomaly_id, kind, severity, tool_name, from_tool, destination, key_id, run_id };
  return [
    { event: 'anomaly.detected', at, topic: '', summary, path: `/firewall/anomalies?finding=${anomaly_id}`, data },
  ];
}

export function occurrencesOf(workspaceId: string, entry: Entry): Occurrence[] {
  switch (entry.type) {
    case 'decision':
      return [...approvalRequested(workspaceId, entry), ...sequencesMatched(workspaceId, entry)];
    case 'approval':
      return [...approvalHandedOver(workspaceId, entry), ...approvalDecided(entry)];
    case 'config':
      return [...protectionWeakened(entry), ...mcpToolChanged(entry)];
    case 'anomaly':
      return anomalyDetected(entry);
    default:
      return [];
  }
}
