import { DAY_MS } from '@/lib/engine/model/units';
import type { Runtime } from '@/lib/server/decision/runtime';
import { HISTORY_DAYS } from '@/lib/server/insight/anomalies/jobs';
import type { Job } from '@/lib/server/platform/jobs/job';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { scoreImport } from './score';
import { deleteSomeCalls } from './stored-calls';
import { finishUndoing } from './undo';

const ABANDONED_SCORING_MS = 15_000;
const ABANDONED_UPLOAD_MS = 10 * 60_000;

function idleFor(ms: number): { updated_at: { lt: Date } } {
  return { updated_at: { lt: new Date(Date.now() - ms) } };
}

/** Finishes the imports whose server died, and deletes those that were refused or undone, or have aged out. */
export const importUpkeepJob: Job<Runtime> = {
  name: 'imports',
  everyMs: 5000,
  async run(runtime, signal) {
    const { db } = runtime;
    await db.import.updateMany({
      where: {
        OR: [
          { state: 'reading', ...idleFor(ABANDONED_UPLOAD_MS) },
          { state: 'done', ...idleFor(HISTORY_DAYS * DAY_MS) },
        ],
      },
      data: { state: 'discarded', digest: null },
    });
    const unfinished = await db.import.findMany({
      where: {
        OR: [{ state: 'discarded' }, { state: { in: ['scoring', 'undoing'] }, ...idleFor(ABANDONED_SCORING_MS) }],
      },
      orderBy: { state: 'asc' },
    });
    const pace = createPacer();
    for (const { workspace_id, id, state } of unfinished) {
      const ref = { workspace_id, id };
      if (state !== 'discarded') {
        await (state === 'scoring' ? scoreImport : finishUndoing)(runtime, ref, signal);
        continue;
      }
      while (await deleteSomeCalls(runtime, ref)) {
        signal.throwIfAborted();
        await pace();
      }
      await db.importedHour.deleteMany({ where: { workspace_id, import_id: id } });
      await db.import.deleteMany({ where: ref });
    }
  },
};
