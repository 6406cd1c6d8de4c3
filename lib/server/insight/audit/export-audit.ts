import type { AuditFilters } from '@/lib/contracts/audit';
import { nameWithPeriod } from '@/lib/contracts/evidence';
import { noteAccess } from '@/lib/server/decision/note-access';
import type { Scope } from '@/lib/server/decision/scope';
import { csvRows, download } from '@/lib/server/insight/evidence/download';
import type { Reply } from '@/lib/server/platform/http/message';
import { findRecords } from './audit';

const COLUMNS = [
  'id',
  'at',
  'actor.email',
  'actor.token_id',
  'action',
  'resource',
  'resource_id',
  'name',
  'weakens',
  'before',
  'after',
];

export async function exportAudit(scope: Scope, filters: AuditFilters): Promise<Reply> {
  await noteAccess(scope, 'export_audit', 'exported the audit log', { filters });
  async function* chunks(): AsyncGenerator<string> {
    yield csvRows([], COLUMNS, true);
    for await (const records of findRecords(scope, filters)) {
      const rows = records.map((record) => ({
        ...record,
        at: new Date(record.at).toISOString(),
        weakens: record.weakens === true,
      }));
      if (rows.length > 0) yield csvRows(rows, COLUMNS, false);
    }
  }
  return download(nameWithPeriod('sluice-audit', filters), 'csv', chunks());
}
