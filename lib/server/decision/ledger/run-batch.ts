import { correctingTimes, withCorrectedTimes } from '@/lib/engine/history/clock';
import { updatesOf } from '@/lib/engine/updates';
import { Batch } from './batch';
import { Miss } from './cells';
import { setBackAt } from './head';
import type { Queryable } from './sql';
import type { Moment, Waiting } from './task';
import type { WorkspaceState } from './workspace-state';

/** The state and the batch no longer agree, so neither may be used. */
class TornState extends Error {}

function cellsWanted(current: WorkspaceState, { task }: Waiting): string[] {
  try {
    return task.cells?.(current.config) ?? [];
  } catch {
    // The same failure comes back when the task runs, where it is that task's alone.
    return [];
  }
}

/** Runs tasks in order against the current state, which moves with each entry. One that fails never fails the others. */
export async function runBatch(
  db: Queryable,
  workspaceId: string,
  current: WorkspaceState,
  tasks: Waiting[],
  now: number,
): Promise<Batch> {
  const { cells, config } = current;

  const batch = new Batch(workspaceId, current.head, now);
  const clock_set_back_at = setBackAt(batch.head);
  const moment = {
    config,
    state: withCorrectedTimes(cells, { at: batch.head.at, clock_set_back_at }),
    seq: batch.head.seq + 1,
    now: batch.head.at,
    changedAt: (key) => cells.changedAt(key),
    append(entry, payloads, remembered) {
      if (clock_set_back_at !== undefined) entry.clock_set_back_at = clock_set_back_at;
      const updates = correctingTimes(updatesOf(config, entry, remembered), entry);
      try {
        cells.apply(updates, entry.seq);
        batch.add(entry, payloads);
      } catch (error) {
        throw error instanceof Miss ? error : new TornState('An entry could not be applied.', { cause: error });
      }
      for (const { kind, data } of payloads ?? [])
        if (kind === 'fingerprints') current.noteFingerprints(entry.seq, data);
      moment.seq += 1;
    },
  } satisfies Moment;

  let hasLoadedAhead = false;
  for (const [index, waiting] of tasks.entries()) {
    waiting.error = undefined;
    for (const needed: string[] = []; ; await cells.load(db, needed)) {
      try {
        waiting.result = waiting.task.run(moment);
      } catch (error) {
        if (error instanceof TornState) throw error;
        if (error instanceof Miss) {
          needed.push(...error.keys);
          // Where one task misses others will, so one read serves the rest of the batch.
          if (!hasLoadedAhead) for (const later of tasks.slice(index)) needed.push(...cellsWanted(current, later));
          hasLoadedAhead = true;
          continue;
        }
        waiting.error = error;
      }
      break;
    }
  }
  return batch;
}
