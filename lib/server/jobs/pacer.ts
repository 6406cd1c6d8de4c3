import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

const WORK_SLICE_MS = 20;
const PROBE_MS = 3;
const BUSY_SHARE = 0.5;
/** Bulk work keeps at least a sixth of the time, so that it ends under any load. */
const LONGEST_REST_RATIO = 5;

/** For bulk work: await the result between chunks. It rests for as long as other work keeps the event loop busy. */
export function createPacer(): () => Promise<void> {
  let workingSince = performance.now();
  return async () => {
    const worked = performance.now() - workingSince;
    if (worked < WORK_SLICE_MS) return;
    const restUntil = performance.now() + Math.min(worked, 1000) * LONGEST_REST_RATIO;
    const before = performance.eventLoopUtilization();
    // Averaged over the whole rest, since decisions leave the loop idle while they wait for their commit.
    for (let pause = PROBE_MS; performance.now() < restUntil; pause *= 2) {
      await sleep(Math.min(pause, restUntil - performance.now()));
      if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) break;
    }
    workingSince = performance.now();
  };
}
