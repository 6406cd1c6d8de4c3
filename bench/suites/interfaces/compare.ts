import { alternate, median, timed } from '../../measure';
import { reportTimes } from '../../report';
import { isWanted, settings } from '../../session';

/** Builds an input, off the clock, and gives the function that sends it and checks the answer. */
export type Prepare = (seed: number) => Promise<() => Promise<unknown>> | (() => Promise<unknown>);

const LARGE_BYTES = 50_000;

let seeds = 0;

/** Small inputs are cheap and their times scatter, so they get more rounds. */
export const roundsFor = (bytes: number): { warmUps: number; rounds: number } =>
  bytes < LARGE_BYTES
    ? { warmUps: 20, rounds: settings.rounds * 10 + 1 }
    : { warmUps: 2, rounds: settings.rounds * 2 + 1 };

/** The median time of one request at a time, beside the nearest thing that lacks the step in question. No input comes twice. */
export async function compare(
  work: string,
  bytes: number,
  ours: Prepare,
  theirName: string,
  theirs: Prepare,
): Promise<void> {
  if (!isWanted(work)) return;
  const time = (prepare: Prepare) => async () => timed(await prepare(++seeds));
  const took = await alternate({ theirs: time(theirs), ours: time(ours) }, roundsFor(bytes));
  reportTimes(work, median(took.ours), theirName, median(took.theirs));
}
