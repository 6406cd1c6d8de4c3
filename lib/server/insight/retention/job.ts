import { DEFAULT_SETTINGS, type Settings } from '@/lib/engine/model/config-types';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { seqAtTime } from '@/lib/server/decision/ledger/read';
import type { Runtime } from '@/lib/server/decision/runtime';
import { indexArguments } from '@/lib/server/insight/argument-search/segments';
import type { Job } from '@/lib/server/platform/jobs/job';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { pruneLog } from './prune-log';
import { deleteWhere, type Sweep } from './sweep';

/** A cell may have been renewed by entries that no checkpoint has saved yet. */
const CELL_GRACE_MS = HOUR_MS;

async function applyRetention(sweep: Sweep, settings: Settings, now: number): Promise<void> {
  const { runtime, workspaceId } = sweep;
  await deleteWhere(sweep, 'payloads', 'expires_at <= $2', now);
  const firstKept = await seqAtTime(runtime.pool, workspaceId, now - settings.payload_retention_days * DAY_MS);
  await deleteWhere(sweep, 'payloads', 'seq < $2 AND expires_at IS NULL', firstKept);
  await deleteWhere(sweep, 'cells', 'expires_at <= $2', now - CELL_GRACE_MS);
  const { event_retention_days: eventDays, audit_retention_days: auditDays } = settings;
  if (eventDays !== null)
    await pruneLog(sweep, now - eventDays * DAY_MS, auditDays === null ? undefined : now - auditDays * DAY_MS);
  await indexArguments(runtime, workspaceId, sweep.pace);
}

export const retentionJob: Job<Runtime> = {
  name: 'retention',
  everyMs: HOUR_MS / 6,
  async run(runtime, signal) {
    const rest = createPacer();
    const pace = (): Promise<void> => rest().then(() => signal.throwIfAborted());
    const failures: unknown[] = [];
    for (const { id, settings } of await runtime.db.workspace.findMany({ select: { id: true, settings: true } })) {
      // One workspace's failure must not keep the others' data past its time.
      await applyRetention(
        { runtime, workspaceId: id, pace },
        { ...DEFAULT_SETTINGS, ...(settings as Partial<Settings>) },
        Date.now(),
      ).catch((error: unknown) => failures.push(error));
      await pace();
    }
    if (failures.length > 0) throw failures[0];
  },
};
