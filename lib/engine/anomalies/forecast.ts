import { WEEK_HOURS } from './wall-clock';

export const BASELINE_HOURS = 2 * WEEK_HOURS;

/** What an hour should hold. It depends on earlier hours alone, so a running total can be judged at any moment. */
export interface Forecast {
  baseline: number;
  /** The total from which the hour is a spike. */
  threshold: number;
  /** The standard deviation of an ordinary hour, on the square-root scale. */
  spread: number;
  /** The size of one call, in the series' unit. */
  grain: number;
  /** Whether a whole fortnight stood behind it. */
  settled: boolean;
}

export interface Floors {
  /** The least that is ever a spike. */
  warm: number;
  /** The same, until the series has a week of history. */
  cold: number;
}

/** The hours just before the one forecast, oldest first: a fortnight, or fewer for a younger series. */
export interface History {
  totals: number[];
  /** The totals as they were, where `totals` has the spikes cut down. */
  raw: number[];
  /** The same with the spikes at this time of day replaced by what was expected, to measure the spread on. */
  calm: number[];
  /** A total that someone marked as expected at this time. */
  vouched: number;
}

/** The two ways to be a spike. `npm run score-anomalies -- FOLDER --choose` picks these from labelled series. */
export interface Tuning {
  /** An hour is a spike at this many times the peak of the fortnight's second busiest day, */
  overPeak: number;
  /** or this many deviations above its own usual total, which finds a burst at a quiet time. */
  farOut: number;
}
export const TUNING: Tuning = { overPeak: 1.2, farOut: 6 };

// Either way it has to be more than chance would bring, if calls arrived at random.
const CHANCE_DEVIATIONS = 4.5;
// A very steady series makes any wobble significant; half as much again is the least worth a look.
const LEAST_RATIO = 1.5;
const POISSON_SPREAD = 0.5;
// The two worst days say nothing about the spread, even when no spike was found in them.
const IGNORED_DAYS = 2;
// For normal noise, the third highest of 14 daily peaks lies about this many deviations out.
const PEAK_DEVIATIONS = 2.5;
/** From this many hours on, a series has a daily rhythm and a spread of its own. */
export const RHYTHM_HOURS = (IGNORED_DAYS + 1) * 24;
const LEAST_HOURS = 6;
const YOUNG_RATIO = 3;

export function forecastHour(
  { totals: history, raw, calm, vouched }: History,
  floors: Floors,
  grain: number,
  { overPeak, farOut }: Tuning,
): Forecast {
  const settled = history.length >= BASELINE_HOURS;
  const floor = history.length >= WEEK_HOURS ? floors.warm : floors.cold;
  if (history.length < RHYTHM_HOURS) {
    const baseline = Math.max(vouched, history.length < LEAST_HOURS ? 0 : median(history));
    return { baseline, threshold: Math.max(floor, YOUNG_RATIO * baseline), spread: POISSON_SPREAD, grain, settled };
  }
  const usual = usualWeek(history);
  const baseline = Math.max(usual[0] ?? 0, vouched);
  const excess = (total: number, back: number): number =>
    stabilise(total, grain) - stabilise(usual[(BASELINE_HOURS - back) % WEEK_HOURS] ?? 0, grain);
  // Peaks, not variance, since real traffic has heavy tails.
  const spread = Math.max(POISSON_SPREAD, dailyPeak(calm, IGNORED_DAYS, excess) / PEAK_DEVIATIONS);
  // The busiest day is passed over, so that one spike does not hide the next.
  const standsOut = Math.min(overPeak * dailyPeak(raw, 1, Number), raised(baseline, farOut * spread, grain));
  return { baseline, threshold: Math.max(floor, clearlyAbove(baseline, grain), standsOut), spread, grain, settled };
}

/** The least that is more than `usual` by a margin worth a look, and beyond chance. */
export function clearlyAbove(usual: number, grain: number): number {
  return Math.max(LEAST_RATIO * usual, raised(usual, CHANCE_DEVIATIONS * POISSON_SPREAD, grain));
}

export function zScore(total: number, { baseline, spread, grain }: Forecast): number {
  return (stabilise(total, grain) - stabilise(baseline, grain)) / spread;
}

/**
 * The usual total for each of the 168 hours that follow `history`. The two samples of an hour of the week decide
 * when they agree; when they differ, the same hour on all days breaks the tie, so one odd week teaches nothing.
 */
export function usualWeek(history: number[]): number[] {
  const daily = Array.from({ length: 24 }, (_, ahead) => median(samples(history, ahead, 24)));
  return Array.from({ length: WEEK_HOURS }, (_, ahead) => {
    const [lastWeek, weekBefore] = samples(history, ahead, WEEK_HOURS);
    const everyDay = daily[ahead % 24] ?? 0;
    if (lastWeek === undefined || weekBefore === undefined) return lastWeek ?? everyDay;
    return Math.max(Math.min(lastWeek, weekBefore), Math.min(Math.max(lastWeek, weekBefore), everyDay));
  });
}

/** The lower median, which half the values cannot raise. */
export function median(values: number[]): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) / 2)] ?? 0;
}

/** Earlier totals a whole number of periods before the hour `ahead`, newest first. */
function samples(history: number[], ahead: number, period: number): number[] {
  const found: number[] = [];
  for (let index = history.length + ahead - period; index >= 0; index -= period) found.push(history[index] ?? 0);
  return found;
}

/** The most that `measure` gives for an hour, once the `ignoredDays` on which it got highest are left out. */
function dailyPeak(history: number[], ignoredDays: number, measure: (total: number, back: number) => number): number {
  const peaks = new Float64Array(Math.floor(history.length / 24));
  for (let back = 1; back <= peaks.length * 24; back++) {
    const day = Math.floor((back - 1) / 24);
    peaks[day] = Math.max(peaks[day] ?? 0, measure(history[history.length - back] ?? 0, back));
  }
  return peaks.sort().at(-1 - ignoredDays) ?? 0;
}

/** The total that lies `distance` above another on the square-root scale. */
function raised(total: number, distance: number, grain: number): number {
  return grain * (stabilise(total, grain) + distance) ** 2;
}

/** Anscombe's transform: counting noise has the same size at every level, so all 336 hours can share one spread. */
function stabilise(total: number, grain: number): number {
  return Math.sqrt(total / grain + 3 / 8);
}
