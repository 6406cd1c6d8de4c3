// A process of its own, so that nothing the benchmark builds or sends can delay it.
import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Address, jsonBytes, post } from '../post';
import { CALLS_PER_RUN, makeCalls } from '../workload';

export type Order = Address | 'stop';
export type Outcome = { waits: number[] } | { error: string };

/** Long enough to leave the cores to the server, and short enough that no stall slips between two calls. */
const PAUSE_MS = 5;
const CALLS = makeCalls(2000, 2);

let sent = 0;
let isWatching = false;

async function watch(address: Address): Promise<Outcome> {
  const waits: number[] = [];
  for (; isWatching; await sleep(PAUSE_MS)) {
    const body = jsonBytes({ ...CALLS[sent % CALLS.length], run_id: `probe-${Math.floor(sent++ / CALLS_PER_RUN)}` });
    const began = performance.now();
    const answer = await post(address, body);
    waits.push(performance.now() - began);
    if (!answer.includes('"verdict"')) throw new Error(`The answer has no verdict: ${answer}`);
  }
  return { waits };
}

let watching: Promise<Outcome> | undefined;
const orders = on(process, 'message') as AsyncIterable<[Order]>;
process.once('disconnect', () => process.exit()).send?.('ready');
for await (const [order] of orders) {
  isWatching = order !== 'stop';
  if (order !== 'stop') watching = watch(order).catch((error: Error) => ({ error: error.message }));
  process.send?.(order === 'stop' ? await watching : 'watching');
}
