import { z } from 'zod';
import type { Page, PageQuery } from '@/lib/contracts/common';
import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { ApiError, notFound } from '@/lib/contracts/errors';
import type { importEndpoints, ImportInput, ImportOptions } from '@/lib/contracts/imports';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import { findKeysByName } from '@/lib/server/insight/anomalies/detection/imported-keys';
import type { Import } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { readCursor, toPage, writeCursor } from '@/lib/server/platform/paging';
import { openFile } from './open-file';
import { toImportedCall } from './preview';
import { receiveCalls, type Received } from './receive';
import { scoreImport } from './score';
import { BEFORE_ALL, type ImportRef, readCalls } from './stored-calls';

const IMPORTS_AT_ONCE = 4;

function toImport(row: Import): ImportInput {
  return { ...row, state: row.state as ImportInput['state'], imported: row.calls };
}

/** The one step that makes an import real: before it nothing counts, and after it everything will. */
function accept(scope: Scope, ref: ImportRef, file: Received['file']): Promise<void> {
  return changeConfig(scope, async (tx) => {
    const { digest, ...extent } = file;
    // The digest of an import that cannot be undone is of its bytes, so its calls are known by their number and span.
    const same = await tx.import.findFirst({
      where: { workspace_id: ref.workspace_id, OR: [{ digest }, { ...extent, undoable: false, state: 'done' }] },
    });
    if (same) {
      const when = same.created_at.toISOString();
      throw new ApiError('conflict', `These calls were already imported at ${when}, and would count twice.`);
    }
    const [row] = await tx.import.updateManyAndReturn({
      where: { ...ref, state: 'reading' },
      data: { ...file, state: 'scoring' },
    });
    if (!row)
      throw new ApiError('conflict', 'The upload stalled and was given up. Nothing was imported; send it again.');
    const change = { action: 'create', resource: 'import', resource_id: ref.id, name: row.name ?? 'Past calls' };
    return { result: undefined, changes: [{ ...change, after: { calls: row.calls } }] };
  });
}

export async function importCalls(
  scope: Scope,
  body: AsyncIterable<Uint8Array>,
  options: ImportOptions,
): Promise<ResponseInputOf<typeof importEndpoints.create>> {
  const { runtime, workspaceId, actor } = scope;
  const { db, stopping } = runtime;
  const running = await db.import.count({
    where: { workspace_id: workspaceId, state: { in: ['reading', 'scoring'] } },
  });
  if (running >= IMPORTS_AT_ONCE) {
    throw new ApiError('rate_limited', `${IMPORTS_AT_ONCE} imports are already under way; wait for one to end.`);
  }
  const { columns, calls } = await openFile(scope, body, options);
  const ref = { workspace_id: workspaceId, id: newId('imp') };
  await db.import.create({
    data: { ...ref, name: options.name, state: 'reading', undoable: true, created_by: actor.email },
  });
  let received: Received;
  try {
    received = await receiveCalls(runtime, ref, calls);
    await accept(scope, ref, received.file);
  } catch (error) {
    // The job deletes its rows, so that the refusal need not wait for that.
    await db.import.updateMany({ where: { ...ref, state: 'reading' }, data: { state: 'discarded' } });
    throw error;
  }
  try {
    await scoreImport(runtime, ref, stopping);
  } catch (err) {
    if (!stopping.aborted) runtime.logger.error({ err }, 'scoring an import failed; it will be resumed');
  }
  const keyIdOf = await findKeysByName(db, workspaceId, received.keyNames);
  return {
    ...toImport(await db.import.findUniqueOrThrow({ where: { workspace_id_id: ref } })),
    ignored_columns: [...columns.ignored],
    calls_without_key: received.callsWithoutKey,
    unmatched_key_names: received.keyNames.filter((name) => !keyIdOf(name)),
  };
}

export async function listImports(
  { runtime, workspaceId }: Scope,
  { limit, cursor }: PageQuery,
): Promise<Page<ImportInput>> {
  const rows = await runtime.db.import.findMany({
    where: { workspace_id: workspaceId, state: { not: 'discarded' }, id: { lt: cursor } },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  return toPage(rows.map(toImport), limit, ({ id }) => id);
}

export async function listImportedCalls(
  { runtime, workspaceId }: Scope,
  id: string,
  { limit, cursor }: PageQuery,
): Promise<ResponseInputOf<typeof importEndpoints.calls>> {
  const ref = { workspace_id: workspaceId, id };
  if (!(await runtime.db.import.count({ where: { ...ref, state: { in: ['scoring', 'done'] } } })))
    throw notFound('import');
  const after = cursor ? readCursor(z.tuple([z.number(), z.int32()]), cursor) : BEFORE_ALL;
  const calls = (await readCalls(runtime, ref, after, limit + 1)).map(toImportedCall);
  return toPage(calls, limit, ({ at, line }) => writeCursor([at, line]));
}
