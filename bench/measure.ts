import { load, type LoadOptions, type Measured, type Target } from './load';
import { settings } from './session';

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs the contenders in turn, first to warm up and then for each round, and gives each one's results. */
export async function alternate<Name extends string, Result>(
  contenders: Record<Name, () => Promise<Result>>,
  { rounds = settings.rounds, warmUps = 1 } = {},
): Promise<Record<Name, Result[]>> {
  const entries = Object.entries<() => Promise<Result>>(contenders).map(([name, run]) => ({
    name,
    run,
    results: [] as Result[],
  }));
  for (let round = -warmUps; round < rounds; round++) for (const { run, results } of entries) results.push(await run());
  return Object.fromEntries(entries.map(({ name, results }) => [name, results.slice(-rounds)])) as Record<
    Name,
    Result[]
  >;
}

export interface Contender extends Target {
  options?: LoadOptions;
  /** Waits for work that the load left behind, so that it never slows the next contender. */
  settle?(): Promise<unknown>;
}

/** The median of each figure of each contender under load. */
export async function race<Name extends string>(
  contenders: Record<Name, Contender>,
  options?: LoadOptions,
): Promise<Record<Name, Measured>> {
  const runs = Object.entries<Contender>(contenders).map(([name, contender]) => {
    const run = (): Promise<Measured> =>
      load(contender, { ...options, ...contender.options }).finally(contender.settle);
    return [name, run] as const;
  });
  const medians = Object.entries(await alternate(Object.fromEntries(runs))).map(([name, results]) => {
    const of = (figure: keyof Measured): number => median(results.map((result) => result[figure]));
    return [name, { rate: of('rate'), p50: of('p50'), p99: of('p99'), requests: of('requests') }];
  });
  return Object.fromEntries(medians) as Record<Name, Measured>;
}
