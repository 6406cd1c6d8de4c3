import type { AuditRecordInput } from '@/lib/contracts/audit';
import type { Entry } from '@/lib/engine/model/entries';
import { entryId } from '@/lib/engine/model/entry-id';

type Access = Pick<AuditRecordInput, 'action' | 'resource' | 'name'>;

/** The notes that tell of data leaving the log, by their action. */
const ACCESSES = new Map<string, Access>([
  ['export_log', { action: 'export', resource: 'export', name: 'The signed log' }],
  ['export_events', { action: 'export', resource: 'export', name: 'Events' }],
  ['export_run', { action: 'export', resource: 'export', name: "A run's evidence" }],
  ['export_audit', { action: 'export', resource: 'export', name: 'The audit log' }],
  ['export_access_review', { action: 'export', resource: 'export', name: 'The access review' }],
  ['read_payload', { action: 'read', resource: 'payload', name: "A call's full arguments" }],
  ['erase_payloads', { action: 'erase', resource: 'payload', name: "An end user's payloads" }],
]);

export const isAccess = (resource: string): boolean =>
  [...ACCESSES.values()].some((each) => each.resource === resource);

/** Undefined for an entry that is no part of the audit log. */
export function recordOf(workspaceId: string, entry: Entry): AuditRecordInput | undefined {
  const id = entryId(workspaceId, entry);
  if (entry.type === 'config') return { ...entry, id };
  if (entry.type !== 'note' || !entry.actor) return undefined;
  const access = ACCESSES.get(entry.action);
  return access && { ...access, id, at: entry.at, actor: entry.actor, resource_id: '', after: entry.details };
}
