import { ApiError, notFound } from '@/lib/contracts/errors';
import { NOVELTY_MS } from '@/lib/engine/anomalies/paths';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import type { Session } from '@/lib/server/insight/anomalies/detection/session';
import { rescoreStale } from '@/lib/server/insight/anomalies/detection/stale-series';
import { takeBackHours } from './imported-hours';
import type { ImportRef } from './stored-calls';
import { takeTurns } from './turns';

/** Forgets the paths and hosts that the import taught. Live findings that only it had disproved come back. */
async function forgetFirstSeen({ tx, workspaceId, importId }: Session): Promise<void> {
  await tx.$executeRaw`
    WITH forgotten AS (DELETE FROM anomaly_paths WHERE workspace_id = ${workspaceId} AND import_id = ${importId} RETURNING path)
    UPDATE anomalies a SET status = 'open' FROM forgotten
    WHERE a.workspace_id = ${workspaceId} AND a.subject = forgotten.path AND a.status = 'withdrawn' AND NOT EXISTS (
      SELECT FROM anomaly_paths p
      WHERE p.workspace_id = a.workspace_id AND p.path = a.subject AND p.import_id <> ${importId}
        AND p.first_seen < a.first_seen - CASE a.kind WHEN 'novel_path' THEN ${NOVELTY_MS}::float8 ELSE 0 END)`;
}

/** Its spikes are withdrawn when their hours are scored again. The log refers to none of the rest. */
async function deleteFindings({ tx, workspaceId, importId }: Session): Promise<void> {
  await tx.$executeRaw`
    WITH deleted AS (
      DELETE FROM anomalies
      WHERE workspace_id = ${workspaceId} AND import_id = ${importId} AND imported AND quota IS NOT NULL RETURNING id)
    DELETE FROM anomaly_notes WHERE workspace_id = ${workspaceId} AND anomaly_id IN (SELECT id FROM deleted)`;
}

/** Every step is safe to repeat, so after a crash this simply runs again. */
export async function finishUndoing(runtime: Runtime, ref: ImportRef, signal: AbortSignal): Promise<void> {
  const inTurn = takeTurns(runtime, ref, signal);
  for (const step of [deleteFindings, forgetFirstSeen]) await inTurn(step);
  for (const step of [takeBackHours, rescoreStale]) while (await inTurn(step));
  await runtime.db.import.updateMany({ where: ref, data: { state: 'discarded', digest: null } });
}

export async function undoImport(scope: Scope, id: string): Promise<void> {
  const ref = { workspace_id: scope.workspaceId, id };
  await changeConfig(scope, async (tx) => {
    const row = await tx.import.findFirst({ where: { ...ref, state: { not: 'discarded' } } });
    if (!row) throw notFound('import');
    if (row.state !== 'done')
      throw new ApiError('conflict', 'This import is still being worked on. Wait for that to end.');
    if (!row.undoable)
      throw new ApiError('unprocessable', 'Version 0.1.0 made this import, and kept no record of what it added.');
    await tx.import.updateMany({ where: ref, data: { state: 'undoing' } });
    const change = { action: 'delete', resource: 'import', resource_id: id, name: row.name ?? 'Past calls' };
    return { result: undefined, changes: [{ ...change, before: { calls: row.calls } }] };
  });
  await finishUndoing(scope.runtime, ref, scope.runtime.stopping);
}
