import type { Tally } from '../budgets/tally';
import type { FirstVisit } from '../egress/known-hosts';
import type { State, Update } from '../model/state';
import type { Progress } from '../sequences/sequence';
import type { Pass } from './approval';
import type { RunState } from './run';

/** A moment at which cells may hold times from before the clock was set back. */
interface Timed {
  at: number;
  clock_set_back_at?: number;
}

type Correct = (value: never, now: number, setBackAt: number) => unknown;

function correctTally(tally: Tally, now: number, setBackAt: number): Tally {
  const latest = tally.at.at(-1) ?? now;
  if (latest <= now) return tally;
  return {
    ...tally,
    at: tally.at.map((time) => Math.min(time, setBackAt)),
    since: tally.since && Math.min(tally.since, setBackAt),
    grants: tally.grants?.map(({ amount, until }) => ({ amount, until: until && until - (latest - setBackAt) })),
  };
}

function correctProgress(progress: Progress, now: number, setBackAt: number): Progress {
  return progress.map((starts) => starts.map((start) => (start > now ? setBackAt : start)));
}

function correctRun(run: RunState, now: number, setBackAt: number): RunState {
  const correct = (time: number): number => (time > now ? setBackAt : time);
  return {
    ...run,
    read_only_since: run.read_only_since && correct(run.read_only_since),
    classes: run.classes?.map(([name, at]) => [name, correct(at)]),
  };
}

function correctPass(pass: Pass, now: number, setBackAt: number): Pass {
  return pass.at > now ? { ...pass, at: setBackAt, until: setBackAt + pass.until - pass.at } : pass;
}

function correctVisit(visit: FirstVisit, now: number, setBackAt: number): FirstVisit {
  return visit.at > now ? { ...visit, at: setBackAt } : visit;
}

/** By the first letter of a cell's key. */
const CORRECTIONS: Partial<Record<string, Correct>> = {
  b: correctTally,
  q: correctProgress,
  r: correctRun,
  p: correctPass,
  h: correctVisit,
};

/** What was stamped with a time that has not come yet happened, at the latest, when the clock was set back. */
function corrected(key: string, value: unknown, now: number, setBackAt: number): unknown {
  return (value && CORRECTIONS[key.charAt(0)]?.(value as never, now, setBackAt)) ?? value;
}

export function withCorrectedTimes(state: State, { at, clock_set_back_at }: Timed): State {
  if (clock_set_back_at === undefined) return state;
  return { get: <Value>(key: string) => corrected(key, state.get(key), at, clock_set_back_at) as Value };
}

export function correctingTimes(updates: Update[], { at, clock_set_back_at }: Timed): Update[] {
  if (clock_set_back_at === undefined) return updates;
  return updates.map((update) => ({
    ...update,
    change: (value) => update.change(corrected(update.key, value, at, clock_set_back_at) as never),
  }));
}
