import type { Run } from '@/lib/contracts/runs';

export const RECENT_RUNS = 200;

/** The first of the runs, which come newest first, for each value that they have. */
export function latestOfEach(runs: readonly Run[], valueOf: (run: Run) => string | null | undefined): Run[] {
  const seen = new Set<string>();
  return runs.filter((run) => {
    const value = valueOf(run);
    return value && !seen.has(value) && seen.add(value);
  });
}
