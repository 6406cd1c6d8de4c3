import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { ApiError } from '@/lib/contracts/errors';
import { FairShares } from './fair-shares';
import { type Answer, buffersOf } from './messages';

/** An idle thread gives its memory back after this long. */
const IDLE_MS = 120_000;
/** Reading gives way to the serving thread and the database, but is not starved by them. */
const NICENESS = 10;

export interface Load {
  /** Roughly in bytes, which bounds the queue. */
  size: number;
  /** Handed over without a copy, so the caller cannot read them afterwards. */
  moved?: Uint8Array[];
}

/** Threads for work that would keep others waiting. They start on demand. */
export interface Threads {
  run<Output>(workspaceId: string, task: unknown, load: Load): Promise<Output>;
  close(): Promise<void>;
}

export function createThreads(script: URL, workerData: unknown, youngGenerationMb?: number): Threads {
  // One workspace can use every core, and another still finds a thread free.
  const maxThreads = availableParallelism() + 1;
  const shares = new FairShares(maxThreads);
  let pool: Piscina | undefined;
  const open = (): Piscina =>
    new Piscina({
      filename: script.href,
      workerData,
      resourceLimits: { maxYoungGenerationSizeMb: youngGenerationMb },
      minThreads: 0,
      maxThreads,
      idleTimeout: IDLE_MS,
      niceIncrement: NICENESS,
      // A thread that waits on an atomic never collects its garbage.
      atomics: 'disabled',
      recordTiming: false,
    });

  return {
    async run<Output>(workspaceId: string, task: unknown, { size, moved = [] }: Load): Promise<Output> {
      const answer = (await shares.run(workspaceId, size, () =>
        (pool ??= open()).run(task, { transferList: buffersOf(moved) }),
      )) as Answer<Output>;
      if ('output' in answer) return answer.output;
      throw new ApiError(answer.error.code, answer.error.message, answer.error.details);
    },
    close: async () => pool?.destroy(),
  };
}
