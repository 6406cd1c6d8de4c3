import { BASELINE_HOURS, forecastHour, median, RHYTHM_HOURS, usualWeek, type Floors, type Forecast } from './forecast';
import { WEEK_HOURS, type WallClock } from './wall-clock';

export const METRICS = ['calls', 'cost'] as const;
export type Metric = (typeof METRICS)[number];

/** Calls an hour, and micro-dollars an hour. */
export const FLOORS: Record<Metric, Floors> = {
  calls: { warm: 20, cold: 100 },
  cost: { warm: 1_000_000, cold: 5_000_000 },
};

const UNKNOWN_CALL_COST_MICROS = 50_000;

/** One hour of one tool and key. Hours without calls have none. */
export interface Hour {
  start: number;
  total: number;
  calls: number;
  /** The total that a person marked as normal, or 0. */
  expected: number;
  forecast: Forecast | null;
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

  /** Forecasts every hour from `from` on, in order, as if each had just happened. Hours under the floor need none. */
  rescore(from: number): H[] {
    const hours = this.hours.filter((hour) => hour.start >= from).sort((a, b) => a.start - b.start);
    for (const hour of hours) hour.forecast = hour.total >= FLOORS[this.metric].warm ? this.forecast(hour.start) : null;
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
    const history = { totals: past.map(learnedTotal), calm: past.map(calmTotal), vouched: vouchedTotal(past, 0) };
    return forecastHour(history, FLOORS[this.metric], this.grain(past));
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

/** A spike teaches no more than its threshold: an attack is not learned, and lasting growth is, step by step. */
function learnedTotal(hour: Hour | undefined): number {
  if (!hour) return 0;
  return hour.forecast?.settled ? Math.min(hour.total, Math.max(hour.forecast.threshold, hour.expected)) : hour.total;
}

/** Otherwise an attack that came back every night would soon pass for noise. */
function calmTotal(hour: Hour | undefined): number {
  return hour?.forecast?.settled && isSpike(hour) ? hour.forecast.baseline : (hour?.total ?? 0);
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
