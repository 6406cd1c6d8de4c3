// Large input is read on another thread, and what came after it must not overtake it meanwhile.
import { setImmediate } from 'node:timers/promises';
import { runKey } from '@/lib/engine/history/run';
import { callerOf } from '@/lib/engine/model/caller';
import { LARGE } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';

/** Of one request. */
export interface Turns {
  /** What its next call, result or message waits for. */
  ahead?: Promise<unknown>;
  /** How much small input it has read since it last let other requests in. */
  read: number;
  /** A run waits for it already. */
  holdsRun?: boolean;
}

const READ_AT_A_TIME = 4 * LARGE;

const aheadInRun = new Map<string, Promise<unknown>>();

function nameOfRun({ workspaceId, key }: Agent, run_id: string | undefined): string | undefined {
  return run_id === undefined ? undefined : workspaceId + runKey(callerOf(key, { run_id }));
}

function holdUp(turns: Turns, run: string | undefined, until: Promise<unknown>): void {
  const release = (): void => {
    if (turns.ahead === held) turns.ahead = undefined;
    if (run !== undefined && aheadInRun.get(run) === held) aheadInRun.delete(run);
  };
  const held: Promise<unknown> = until.then(release, release);
  turns.ahead = held;
  if (run !== undefined) aheadInRun.set(run, held);
}

/** Starts `work` after the large input that came before it in its request or its run. `work` goes on as the agent it is given. */
export function inTurn<Result>(
  agent: Agent,
  run_id: string | undefined,
  size: number,
  work: (agent: Agent) => Promise<Result>,
): Promise<Result> {
  const { turns } = agent;
  const pauses = size < LARGE && (turns.read += size) > READ_AT_A_TIME;
  if (size < LARGE && !pauses && !turns.ahead && aheadInRun.size === 0) return work(agent);

  // Two requests that each held one run and waited for another could wait for each other.
  const run = turns.holdsRun ? undefined : nameOfRun(agent, run_id);
  const ahead = [turns.ahead, run === undefined ? undefined : aheadInRun.get(run)];
  if (size < LARGE && !pauses && !ahead.some(Boolean)) return work(agent);

  const start = (): Promise<Result> =>
    work({ ...agent, turns: { read: 0, holdsRun: turns.holdsRun || run !== undefined } });
  if (pauses) {
    turns.read = size;
    holdUp(
      turns,
      run,
      Promise.all(ahead).then(() => setImmediate()),
    );
    return Promise.all([turns.ahead]).then(start);
  }
  const done = Promise.all(ahead).then(start);
  if (size >= LARGE) holdUp(turns, run, done);
  return done;
}
