import type { Verdict } from '@/lib/engine/model/verdict';
import type { StreamEvent } from './event';
import { type Severity, severityOf } from './severity';

const OCSF_VERSION = '1.5.0';
const OTHER = 99;

type Fields = Record<string, unknown>;
type Named = [id: number, name: string];

const API_ACTIVITY: Named = [6003, 'API Activity'];
const ENTITY_MANAGEMENT: Named = [3004, 'Entity Management'];
const DETECTION_FINDING: Named = [2004, 'Detection Finding'];

const SEVERITIES: Record<Severity, Named> = {
  informational: [1, 'Informational'],
  low: [2, 'Low'],
  medium: [3, 'Medium'],
  high: [4, 'High'],
  critical: [5, 'Critical'],
};

const ENTITY_ACTIVITIES = new Map<string, Named>([
  ['create', [1, 'Create']],
  ['update', [3, 'Update']],
  ['delete', [4, 'Delete']],
]);

/** The Security Control profile's action and disposition. */
const CONTROLS: Record<Verdict | 'approved' | 'rejected' | 'ran_anyway', [Named, Named]> = {
  allow: [
    [1, 'Allowed'],
    [1, 'Allowed'],
  ],
  audit: [
    [1, 'Allowed'],
    [17, 'Logged'],
  ],
  sanitize: [
    [4, 'Modified'],
    [11, 'Corrected'],
  ],
  pending_approval: [
    [2, 'Denied'],
    [14, 'Delayed'],
  ],
  deny: [
    [2, 'Denied'],
    [2, 'Blocked'],
  ],
  approved: [
    [1, 'Allowed'],
    [8, 'Approved'],
  ],
  rejected: [
    [2, 'Denied'],
    [25, 'Rejected'],
  ],
  ran_anyway: [
    [3, 'Observed'],
    [15, 'Detected'],
  ],
};

const named = (field: string, [id, name]: Named): Fields => ({ [`${field}_id`]: id, [field]: name });

function classify([class_uid, class_name]: Named, [activity_id, activity_name]: Named): Fields {
  const category_uid = Math.floor(class_uid / 1000);
  return { category_uid, class_uid, class_name, activity_id, activity_name, type_uid: class_uid * 100 + activity_id };
}

function controlOf({ verdict, ran_anyway, approval, rule }: StreamEvent): Fields {
  const outcome = ran_anyway ? 'ran_anyway' : (verdict ?? approval?.state);
  if (!outcome || !(outcome in CONTROLS)) return {};
  const [action, disposition] = CONTROLS[outcome as keyof typeof CONTROLS];
  const firewall_rule = rule && { uid: rule.id, name: rule.label };
  return { ...named('action', action), ...named('disposition', disposition), firewall_rule };
}

function ofItsClass(event: StreamEvent): Fields {
  const { change, anomaly, type, key_id, key_name, destinations = [] } = event;
  if (change) {
    const entity = { uid: change.resource_id, name: change.name, type: change.resource };
    return {
      ...classify(ENTITY_MANAGEMENT, ENTITY_ACTIVITIES.get(change.action) ?? [OTHER, change.action]),
      entity: { ...entity, data: change.before },
      entity_result: change.after ? { ...entity, data: change.after } : undefined,
    };
  }
  if (anomaly) {
    const finding_info = { uid: anomaly.id, title: event.message, types: [anomaly.kind], src_url: event.url };
    return { ...classify(DETECTION_FINDING, [1, 'Create']), finding_info };
  }
  const isRead = type === 'decision' && event.risk_tier === 'read_only';
  const host = destinations.find((destination) => destination !== '?');
  return {
    ...classify(API_ACTIVITY, isRead ? [2, 'Read'] : [OTHER, type]),
    api: {
      operation: event.tool_name ?? event.action ?? type,
      request: { uid: event.decision_id ?? event.id, data: event.arguments },
    },
    src_endpoint: { uid: key_id, name: key_name ?? 'Sluice' },
    dst_endpoint: host && { name: host },
    ...(event.result && named('status', event.result.outcome === 'ok' ? [1, 'Success'] : [2, 'Failure'])),
    ...controlOf(event),
  };
}

/** The rest of the event goes under `unmapped`, so that choosing OCSF loses nothing. */
export function toOcsf(event: StreamEvent): Fields {
  const { id, seq, at, type, workspace_id, message, person, run_id, agent_id, change, ...rest } = event;
  return {
    ...ofItsClass(event),
    ...named('severity', SEVERITIES[severityOf(event)]),
    time: Date.parse(at),
    message,
    actor: {
      user: person && { uid: person, name: person },
      app_name: agent_id ?? event.key_name ?? 'Sluice',
      session: run_id && { uid: run_id },
    },
    metadata: {
      version: OCSF_VERSION,
      product: { name: 'Sluice', vendor_name: 'Sluice' },
      profiles: ['host', 'security_control'],
      uid: id,
      sequence: seq,
      event_code: type,
      tenant_uid: workspace_id,
      correlation_uid: run_id,
    },
    unmapped: { ...rest, arguments: undefined, weakens: change?.weakens },
  };
}
