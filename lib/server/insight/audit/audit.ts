import type { AuditFilters, AuditRecordInput } from '@/lib/contracts/audit';
import type { Page, PageQuery } from '@/lib/contracts/common';
import { invalidField, notFound } from '@/lib/contracts/errors';
import { seqOf } from '@/lib/engine/model/entry-id';
import { entriesAt } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { findEntries } from '@/lib/server/decision/projections/find-entries';
import { term } from '@/lib/server/decision/projections/terms';
import type { Scope } from '@/lib/server/decision/scope';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { toPage } from '@/lib/server/platform/paging';
import { isAccess, recordOf } from './record';

const CHUNK = 500;

function termsOf({ resource, ...filters }: AuditFilters): (string | string[])[] {
  const shared = (['resource_id', 'actor', 'weakens'] as const).flatMap((field) =>
    filters[field] ? term(field, filters[field]) : [],
  );
  if (resource) return [isAccess(resource) ? term('type', 'note') : term('resource', resource), ...shared];
  return [[term('type', 'config'), term('type', 'note')], ...shared];
}

/** What the index cannot tell. */
function matcherOf({ resource, q = '' }: AuditFilters): (record: AuditRecordInput) => boolean {
  const words = q.toLowerCase().split(/\s+/);
  return (record) => {
    const text = [record.action, record.resource, record.resource_id, record.name, record.actor.email]
      .join(' ')
      .toLowerCase();
    return (!resource || record.resource === resource) && words.every((word) => text.includes(word));
  };
}

/** The matching records, newest first, in batches that may be empty. */
export async function* findRecords(
  { runtime, workspaceId }: Scope,
  filters: AuditFilters,
  before?: number,
  limit = CHUNK,
): AsyncGenerator<AuditRecordInput[]> {
  await catchUp(runtime, workspaceId);
  const search = { terms: termsOf(filters), before, limit, from: filters.from?.getTime(), to: filters.to?.getTime() };
  const matches = matcherOf(filters);
  for (const pace = createPacer(); ; await pace()) {
    const entries = await findEntries(runtime.pool, workspaceId, search);
    yield entries.flatMap((entry) => recordOf(workspaceId, entry) ?? []).filter(matches);
    if (entries.length < search.limit) return;
    Object.assign(search, { before: entries.at(-1)?.seq, limit: CHUNK });
  }
}

export async function listRecords(
  scope: Scope,
  { cursor, limit, ...filters }: AuditFilters & PageQuery,
): Promise<Page<AuditRecordInput>> {
  const before = cursor === undefined ? undefined : seqOf(scope.workspaceId, cursor);
  if (cursor !== undefined && before === undefined) throw invalidField('cursor', 'is not a next_cursor of this list');
  const records: AuditRecordInput[] = [];
  for await (const batch of findRecords(scope, filters, before, limit + 1)) if (records.push(...batch) > limit) break;
  return toPage(records, limit, ({ id }) => id);
}

export async function findRecord({ runtime, workspaceId }: Scope, id: string): Promise<AuditRecordInput> {
  const [entry] = await entriesAt(runtime.pool, workspaceId, [seqOf(workspaceId, id) ?? 0]);
  const record = entry && recordOf(workspaceId, entry);
  if (!record) throw notFound('configuration change');
  return record;
}
