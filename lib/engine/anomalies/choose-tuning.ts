import { HOUR_MS } from '../model/units';
import type { Tuning } from './forecast';
import { type LabelledSeries, type Score, scoreSeries } from './labelled-series';

const CANDIDATES: Tuning[] = [1.1, 1.2, 1.3, 1.4].flatMap((overPeak) =>
  [5, 6, 7, 8].map((farOut) => ({ overPeak, farOut })),
);

/** Averaged over the series, so that a long and tame one does not pay for the others. */
const FALSE_ALERTS_A_WEEK = 0.5;

interface Trial {
  tuning: Tuning;
  /** Of each series, read forwards and backwards. */
  scores: [Score, Score][];
}

/** Labelled windows are few. Read backwards, a series also shows those of its first fortnight, and each after another past. */
function reversed({ start, counts, windows }: LabelledSeries): LabelledSeries {
  const mirror = (time: number): number => 2 * start + counts.length * HOUR_MS - time;
  return { start, counts: counts.toReversed(), windows: windows.map(([from, to]) => [mirror(to), mirror(from)]) };
}

/** The most windows within the allowance of false alerts, and of those the fewest false alerts. */
function bestOf(trials: Trial[], leftOut?: number): Trial {
  const ranked = trials.map((trial) => {
    const scores = trial.scores
      .flatMap((both, index) => (index === leftOut ? [] : both))
      .filter(({ weeks }) => weeks > 0);
    const rate = scores.reduce((sum, score) => sum + score.false_alerts / score.weeks, 0) / scores.length;
    const found = scores.reduce((sum, score) => sum + score.found, 0);
    return { trial, rate, found: rate <= FALSE_ALERTS_A_WEEK ? found : -1 };
  });
  return ranked.reduce((best, next) => ((next.found - best.found || best.rate - next.rate) > 0 ? next : best)).trial;
}

/** The tuning that all the series choose, and each one's score under the tuning that the others choose. */
export function chooseTuning(series: LabelledSeries[]): { tuning: Tuning; leftOut: (Score & Tuning)[] } {
  const trials = CANDIDATES.map((tuning): Trial => ({
    tuning,
    scores: series.map((one) => [scoreSeries(one, tuning), scoreSeries(reversed(one), tuning)]),
  }));
  const leftOut = series.map((_, index) => {
    const { tuning, scores } = bestOf(trials, index);
    return { ...(scores[index]?.[0] as Score), ...tuning };
  });
  return { tuning: bestOf(trials).tuning, leftOut };
}
