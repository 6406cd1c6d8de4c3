import {
  BASELINE_HOURS,
  clearlyAbove,
  forecastHour,
  median,
  RHYTHM_HOURS,
  TUNING,
  usualWeek,
  type Floors,
  type Forecast,
} from './forecast';
import { WEEK_HOURS, type WallClock } from './wall-clock';

export const METRICS = ['calls', 'cost'] as const;
export type Metric = (typeof METRICS)[number];

/** Calls an hour, and micro-dollars an hour. */
export const FLOORS: Record<Metric, Floors> = {
  calls: { warm: 20, cold: 100 },
  cost: { warm: 1_000_000, cold: 5_000_000 },
};

/** A burst that two hours share has at least half of the floor in one of them. */
export function forecastFloor(metric: Metric): number {
  return FLOORS[metric].warm / 2;
}

const NEARBY_HOURS = 2;
const UNKNOWN_CALL_COST_MICROS = 50_000;

/** One hour of one tool and key. Hours without calls have none. */
export interface Hour {
  start: number;
  total: number;
  calls: number;
  /** The total of each five minutes, where that is known. */
  slots?: number[] | null;
  /** The total that a person marked as normal, or 0. */
  expected: number;
  forecast: Forecast | null;
}

/** Far more has come than a person vouched for. */
export function outgrewMark({ total, expected, forecast }: Hour): boolean {
  return expected > 0 && forecast !== null && total >= clearlyAbove(expected, forecast.grain);
}

export function isSpike(hour: Pick<Hour, 'total' | 'forecast'>): boolean {
  return hour.forecast !== null && hour.total >= hour.forecast.threshold;
}

/** The hourly totals of one metric of one tool and key, and what they teach. */
export class Series<H extends Hour> {
  private readonly byLocalHour = new Map<number, Hour>();
  private readonly firstLocalHour: number;
  private lastLocalHour = 0;

  /** `hours` may be only the recent part of a series whose first hour began at `since`. */
  constructor(
    private readonly metric: Metric,
    private readonly clock: WallClock,
    since: number,
    private readonly hours: H[],
    private readonly tuning = TUNING,
  ) {
    this.firstLocalHour = clock.localHour(since);
    for (const hour of hours) {
      // The hour that repeats when clocks go back is represented by its busier half.
      const localHour = clock.localHour(hour.start);
      this.lastLocalHour = Math.max(this.lastLocalHour, localHour);
      if (hour.total >= (this.byLocalHour.get(localHour)?.total ?? 0)) this.byLocalHour.set(localHour, hour);
    }
  }

  forecast(at: number): Forecast {
    return this.forecastFrom(this.before(at));
  }

  /** The usual total of each of the 168 hours from `at` on. */
  weekFrom(at: number): number[] {
    const past = this.before(at);
    return usualWeek(past.map(learnedTotal)).map((usual, ahead) => Math.max(usual, vouchedTotal(past, ahead)));
  }

  /** Forecasts every hour from `from` on, in order, as if each had just happened. Small hours need none. */
  rescore(from: number): H[] {
    const hours = this.hours.filter((hour) => hour.start >= from).sort((a, b) => a.start - b.start);
    for (const hour of hours)
      hour.forecast = hour.total >= forecastFloor(this.metric) ? this.forecast(hour.start) : null;
    for (const hour of hours.filter(isSpike)) this.reconsider(hour);
    return hours;
  }

  /** In its first week a series cannot know its habits, so a spike there is judged again by the fortnight after it. */
  private reconsider(hour: Hour): void {
    const localHour = this.clock.localHour(hour.start);
    const length = Math.min(BASELINE_HOURS, this.lastLocalHour - localHour);
    if (localHour - this.firstLocalHour >= WEEK_HOURS || length < RHYTHM_HOURS) return;
    const mirrored = Array.from({ length }, (_, index) => this.byLocalHour.get(localHour + length - index));
    const hindsight = this.forecastFrom(mirrored);
    if (hour.total < hindsight.threshold) hour.forecast = { ...hindsight, settled: false };
  }

  private forecastFrom(past: (Hour | undefined)[]): Forecast {
    const history = {
      totals: past.map(learnedTotal),
      raw: past.map((hour) => hour?.total ?? 0),
      calm: past.map((hour, index) => calmTotal(hour, past.length - index)),
      vouched: vouchedTotal(past, 0),
    };
    return forecastHour(history, FLOORS[this.metric], this.grain(past), this.tuning);
  }

  private before(at: number): (Hour | undefined)[] {
    const end = this.clock.localHour(at);
    const length = Math.max(0, Math.min(BASELINE_HOURS, end - this.firstLocalHour));
    return Array.from({ length }, (_, index) => this.byLocalHour.get(end - length + index));
  }

  private grain(past: (Hour | undefined)[]): number {
    if (this.metric === 'calls') return 1;
    const costs = past.flatMap((hour) =>
      hour && hour.total > 0 ? [learnedTotal(hour) / Math.max(1, hour.calls)] : [],
    );
    return median(costs) || UNKNOWN_CALL_COST_MICROS;
  }
}

/** A spike teaches only a small step up: an attack is not learned, and lasting growth is, step by step. */
function learnedTotal(hour: Hour | undefined): number {
  if (!hour?.forecast?.settled || !isSpike(hour)) return hour?.total ?? 0;
  return Math.min(hour.total, Math.max(clearlyAbove(hour.forecast.baseline, hour.forecast.grain), hour.expected));
}

/**
 * Bursts at all hours are a series' noise. One at about this time of day is left out, or an attack that came back every
 * night would soon pass for noise.
 */
function calmTotal(hour: Hour | undefined, hoursBack: number): number {
  const isSameTimeOfDay = (hoursBack + NEARBY_HOURS) % 24 <= 2 * NEARBY_HOURS;
  return isSameTimeOfDay && hour?.forecast?.settled && isSpike(hour) ? hour.forecast.baseline : (hour?.total ?? 0);
}

/** One mark covers its hour of the week. Marks at the same hour on two days of the week cover every day. */
function vouchedTotal(past: (Hour | undefined)[], ahead: number): number {
  const [sameDay = 0, ...otherDays] = Array.from({ length: 7 }, (_, days) => {
    const hourOfWeek = (ahead + days * 24) % WEEK_HOURS;
    return Math.max(
      ...[WEEK_HOURS, BASELINE_HOURS].map((back) => past[past.length + hourOfWeek - back]?.expected ?? 0),
    );
  });
  return Math.max(sameDay, otherDays.sort((a, b) => b - a)[1] ?? 0);
}
