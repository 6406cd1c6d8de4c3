import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { ServeOptions } from '@/lib/server/main/serve/serve';
import { stopWithNpm } from './stop-with-npm.js';

/** Twice Node 20's default, so that most calls are answered before a collection has to copy them. */
const YOUNG_GENERATION_MB = 96;
/** The embedded database needs the memory more. */
const EMBEDDED_YOUNG_GENERATION_MB = 48;
/** Left alone, the heap grows to four times what is in use between collections. */
const HEAP_GROWTH_PERCENT = 100;
/** Full collections come more often with so little room, which costs the embedded database less than memory does. */
const EMBEDDED_HEAP_GROWTH_PERCENT = 15;
/** With no core to spare, the threads that help to collect young objects only take time from the database. */
const FEW_CORES = 2;

/** Only a new thread can be given a heap of another size, however the process was started. */
async function runInThread(options: ServeOptions): Promise<(signal: NodeJS.Signals) => void> {
  const growth = process.env.DATABASE_URL ? HEAP_GROWTH_PERCENT : EMBEDDED_HEAP_GROWTH_PERCENT;
  setFlagsFromString(`--heap-growing-percent=${growth}`);
  if (availableParallelism() <= FEW_CORES) setFlagsFromString('--no-parallel-scavenge');
  const resourceLimits = {
    maxYoungGenerationSizeMb: process.env.DATABASE_URL ? YOUNG_GENERATION_MB : EMBEDDED_YOUNG_GENERATION_MB,
  };
  const worker = new Worker(new URL('./server-worker.js', import.meta.url), { workerData: options, resourceLimits });
  await once(worker, 'message');
  worker.on('exit', (code) => (process.exitCode = code));
  return (signal) => worker.postMessage(signal);
}

async function runHere(options: ServeOptions): Promise<(signal: NodeJS.Signals) => void> {
  const { runServer } = await import('@/lib/server/main/serve/run-server');
  const { ownFront } = await import('@/lib/server/main/serve/serve');
  return runServer(ownFront(options));
}

export async function start(options: ServeOptions): Promise<void> {
  stopWithNpm();
  // Next's development server needs the main thread.
  const stop = await (options.dev ? runHere(options) : runInThread(options));
  process.on('SIGTERM', stop).on('SIGINT', stop);
}
