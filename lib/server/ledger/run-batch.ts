import { effectsOf } from '@/lib/engine/effects';
import { Batch } from './batch';
import { Miss } from './cells';
import type { Fold } from './fold';
import type { Queryable } from './sql';
import type { Turn, Waiting } from './task';

/** The state and the batch no longer agree, so neither may be used. */
class TornState extends Error {}

function cellsWanted(fold: Fold, { task }: Waiting): string[] {
  try {
    return task.cells?.(fold.config) ?? [];
  } catch {
    // The same failure comes back when the task runs, where it is that task's alone.
    return [];
  }
}

/** Runs tasks in order against the fold, which moves with each entry. One that fails never fails the others. */
export async function runBatch(
  db: Queryable,
  workspaceId: string,
  fold: Fold,
  tasks: Waiting[],
  now: number,
): Promise<Batch> {
  const { cells, config } = fold;

  const batch = new Batch(workspaceId, fold.head, now);
  const turn = {
    config,
    state: cells,
    seq: batch.head.seq + 1,
    now: batch.head.at,
    append(entry, payloads, sightings) {
      const effects = effectsOf(config, entry, sightings);
      try {
        cells.apply(effects, entry.seq);
        batch.add(entry, payloads);
      } catch (error) {
        throw error instanceof Miss ? error : new TornState('An entry could not be applied.', { cause: error });
      }
      turn.seq += 1;
    },
  } satisfies Turn;

  let hasLoadedAhead = false;
  for (const [index, waiting] of tasks.entries()) {
    waiting.error = undefined;
    for (const needed: string[] = []; ; await cells.load(db, needed)) {
      try {
        waiting.result = waiting.task.run(turn);
      } catch (error) {
        if (error instanceof TornState) throw error;
        if (error instanceof Miss) {
          needed.push(...error.keys);
          // Where one task misses others will, so one read serves the rest of the batch.
          if (!hasLoadedAhead) for (const later of tasks.slice(index)) needed.push(...cellsWanted(fold, later));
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
