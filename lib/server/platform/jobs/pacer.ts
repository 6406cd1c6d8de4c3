import { subscribe } from 'node:diagnostics_channel';
import { performance } from 'node:perf_hooks';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const WORK_SLICE_MS = 20;
const PROBE_MS = 3;
const BUSY_SHARE = 0.5;
/** Bulk work keeps at least a sixth of the time, so that it ends under any load. */
const LONGEST_REST_RATIO = 5;

let requests = 0;
subscribe('http.server.request.start', () => void requests++);

/** Waits, up to a limit, while requests keep this thread busy. Takes and gives the count of requests so far. */
export async function restWhileBusy(requestsSeen: number, longestMs: number): Promise<number> {
  const restUntil = performance.now() + longestMs;
  const before = performance.eventLoopUtilization();
  await nextTurn();
  const count = requests;
  // A busy loop alone is no reason: the work's own reads and garbage keep it busy too.
  // It is averaged over the whole rest, since decisions leave the loop idle while they wait for their commit.
  for (let pause = PROBE_MS; count > requestsSeen && performance.now() < restUntil; pause *= 2) {
    await sleep(Math.min(pause, restUntil - performance.now()));
    if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) break;
  }
  return count;
}

let rest = restWhileBusy;

/** For a thread that gets no requests. It still shares the database with the one that does. */
export function paceBy(servingThread: typeof restWhileBusy): void {
  rest = servingThread;
}

/** Lets whatever is waiting go first, without a rest. */
export async function giveWay(): Promise<void> {
  await rest(Infinity, 0);
}

/** For bulk work: await the result between chunks. It rests for as long as requests keep the serving thread busy. */
export function createPacer(): () => Promise<void> {
  let workingSince = performance.now();
  let requestsSeen = requests;
  return async () => {
    const worked = performance.now() - workingSince;
    if (worked < WORK_SLICE_MS) return;
    requestsSeen = await rest(requestsSeen, Math.min(worked, 1000) * LONGEST_REST_RATIO);
    workingSince = performance.now();
  };
}
