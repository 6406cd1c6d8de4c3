import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { storedBytes, walBytes } from '../database';
import { makeProse } from '../inputs/prose';
import { times } from '../inputs/random';
import { makeRecords } from '../inputs/records';
import { makeSource } from '../inputs/source';
import { alternate, median, timed } from '../measure';
import { BASELINE_COMMIT, installBaseline } from '../peers/baseline';
import { INJECTION, newReader, Run, withInjection } from '../reader';
import { atLeast, atMost, ms, report, reportTimes, size } from '../report';
import { SAVED_WITHIN_MS, settings } from '../session';
import { type Bench, install, type Installation } from '../sluice';

const RUNS = 12;
const IDLE_MS = 8000;

const RESULTS = {
  prose: (length: number, seed: number): unknown => withInjection(makeProse(length, seed)),
  'source code': (length: number, seed: number): unknown => withInjection(makeSource(length, seed)),
  JSON: (length: number, seed: number): unknown => [...makeRecords(length, seed), { id: 'x', description: INJECTION }],
};

async function runsThatRead(bench: Bench, outputs: unknown[]): Promise<Run[]> {
  const started: Run[] = [];
  for (const output of outputs) {
    const run = await Run.start(bench);
    await run.read(output);
    started.push(run);
  }
  return started;
}

/** A decision in a run that has read much, once the server has been left alone, and what a small result then costs on disk. */
export async function runs(): Promise<void> {
  const installation = await install('postgres');
  const server = await installation.start();
  const having = async (length: number): Promise<Run[]> =>
    runsThatRead(
      await newReader(server),
      times(RUNS, (index) => RESULTS.prose(length, index + 1)),
    );
  const all = { small: await having(2000), large: await having(1e6) };
  const bystander = await Run.start(await newReader(server));
  await sleep(IDLE_MS);

  let seed = 100;
  async function round(): Promise<{ small: number; large: number; wal: number }> {
    const mean = { small: 0, large: 0 };
    // An address that no run has seen, so that all of its memory has to be searched. Neither kind always goes first.
    const decide = async (run?: Run): Promise<void> => assert((await run?.mail(`new-${seed++}@example.com`))?.allowed);
    // Waking the process is not the cost of either kind.
    await decide(bystander);
    for (let index = 0; index < RUNS; index++)
      for (const kind of index % 2 ? (['small', 'large'] as const) : (['large', 'small'] as const))
        mean[kind] += (await timed(() => decide(all[kind][index]))) / RUNS;
    const before = await walBytes(installation);
    for (const run of all.large) await run.read(makeProse(200, seed++));
    await sleep(IDLE_MS);
    return { ...mean, wal: (await walBytes(installation)) - before };
  }
  const rounds = (await alternate({ round }, { warmUps: 0 })).round;
  for (const run of [...all.small, ...all.large]) await run.assertProtected();

  const of = (figure: 'small' | 'large' | 'wal'): number => median(rounds.map((result) => result[figure]));
  const work = `A decision in one of ${RUNS} runs that each read 1 MB, after ${IDLE_MS / 1000} idle seconds`;
  reportTimes(work, of('large'), 'that read 2 KB', of('small'), atMost(1.5, 1.1));
  report(`Write-ahead log for a 200-byte result in each of those ${RUNS}`, size(of('wal')));
}

interface Version {
  installation: Installation;
  bench: Bench;
}

async function startVersion(checkout?: string): Promise<Version> {
  const installation = await install('postgres', checkout);
  return { installation, bench: await newReader(await installation.start()) };
}

/** Until the run's next decisions are answered, so that putting the reading off gains nothing. */
function readingMs({ bench }: Version, make: (seed: number) => unknown): () => Promise<number> {
  let seed = 0;
  return async () => {
    const run = await Run.start(bench);
    const send = await run.prepareRead(make(++seed));
    return timed(() => send().then(() => run.assertProtected()));
  };
}

/** For each result, with the run's message, decision and log entries. */
async function bytesKept({ installation, bench }: Version): Promise<number> {
  const outputs = Object.values(RESULTS).flatMap((make) => times(4, (index) => make(50_000, 50 + index)));
  await sleep(SAVED_WITHIN_MS);
  const before = await storedBytes(installation);
  const started = await runsThatRead(bench, outputs);
  await sleep(IDLE_MS);
  const kept = (await storedBytes(installation)) - before;
  for (const run of started) await run.assertProtected();
  return kept / outputs.length;
}

export async function reading(): Promise<void> {
  const theirName = settings.against ? 'the other checkout' : `commit ${BASELINE_COMMIT}`;
  const [ours, theirs] = [await startVersion(), await startVersion(settings.against ?? installBaseline())];
  const [mine, other] = await Promise.all([bytesKept(ours), bytesKept(theirs)]);
  report(
    'Stored for a 50 KB result, times smaller',
    size(mine),
    `${theirName} ${size(other)}`,
    other / mine,
    atLeast(3, 10),
  );

  for (const [kind, make] of Object.entries(RESULTS)) {
    const read = (version: Version): (() => Promise<number>) => readingMs(version, (seed) => make(1e6, seed));
    const took = await alternate({ theirs: read(theirs), ours: read(ours) }, { rounds: settings.rounds * 2 + 1 });
    const [now, then] = [median(took.ours), median(took.theirs)];
    report(
      `Reading 1 MB of ${kind} for provenance, times faster`,
      ms(now),
      `${theirName} ${ms(then)}`,
      then / now,
      atLeast(3, 10),
    );
  }
}
