import { describe, expect, it } from 'vitest';
import { HOUR_MS } from '../model/units';
import { chooseTuning } from './choose-tuning';
import { findAlerts, scoreSeries } from './labelled-series';
import { type Hour, isSpike, Series } from './series';
import { findSpikes } from './spikes';
import { WallClock } from './wall-clock';

const SUNDAY = Date.UTC(2026, 1, 1);
const hourOf = (week: number, day: number, hour: number) => week * 168 + day * 24 + hour;

function random(seed: number) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

function poisson(mean: number, next: () => number) {
  let count = 0;
  for (let sum = -Math.log(next()); sum < mean; sum -= Math.log(next())) count++;
  return count;
}

/** Two calls an hour, and a hundred every Tuesday at 14:00. */
const habit = (weeks: number) =>
  Array.from({ length: weeks * 168 }, (_, hour): number => (hour % 168 === hourOf(0, 2, 14) ? 100 : 2));

const alertHours = (counts: number[], from = 336) =>
  findAlerts({ start: SUNDAY, counts })
    .map((alert) => (alert.from - SUNDAY) / HOUR_MS)
    .filter((hour) => hour >= from);

const toHours = (totals: number[], calls?: number): Hour[] =>
  totals.map((total, index) => ({
    start: SUNDAY + index * HOUR_MS,
    total,
    calls: calls ?? total,
    expected: 0,
    forecast: null,
  }));

describe('rate spikes', () => {
  it('finds 100 calls on Sunday night, and not the same 100 in a habitually busy hour', () => {
    const counts = habit(3).with(hourOf(2, 0, 3), 100);
    expect(alertHours(counts, 0)).toEqual([hourOf(2, 0, 3)]);
    expect(findAlerts({ start: SUNDAY, counts }).at(-1)).toMatchObject({ count: 100, baseline: 2 });
  });

  it('catches a flood in a new workspace, and leaves ordinary first calls alone', () => {
    expect(alertHours([100], 0)).toEqual([0]);
    expect(alertHours([60, 80, 99], 0)).toEqual([]);
  });

  it.each([10, 14, 20])('takes back first-week spikes that %i days of history show to be habits', (days) => {
    const next = random(days);
    const office = Array.from({ length: days * 24 }, (_, hour) => {
      const working = (Math.floor(hour / 24) % 7) % 6 !== 0 && hour % 24 >= 9 && hour % 24 < 17;
      return poisson(working ? 150 : 3, next);
    });
    expect(alertHours(office, 0)).toEqual([]);
    expect(alertHours(habit(3).slice(0, days * 24), 0)).toEqual([]);
    expect(alertHours(office.with(hourOf(0, 1, 3), 150), 0)).toEqual([hourOf(0, 1, 3)]);
    expect(alertHours(office.with(hourOf(0, 1, 10), 1500), 0)).toEqual([hourOf(0, 1, 10)]);
  });

  it('ignores a few calls where there are usually none', () => {
    const quiet = Array.from({ length: 400 }, (_, hour): number => Number(hour === 0));
    expect(alertHours(quiet.with(380, 19))).toEqual([]);
    expect(alertHours(quiet.with(380, 20))).toEqual([380]);
  });

  it('joins consecutive hours, and starts afresh after a pause', () => {
    const counts = habit(3).with(400, 150).with(401, 150).with(403, 150);
    expect(
      findAlerts({ start: SUNDAY, counts })
        .slice(-2)
        .map(({ count }) => count),
    ).toEqual([300, 150]);
  });

  it('is not taught by an attack that comes back every week', () => {
    const attacks = [2, 3, 4, 5].map((week) => hourOf(week, 0, 3));
    expect(alertHours(habit(6).map((count, hour) => (attacks.includes(hour) ? 300 : count)))).toEqual(attacks);
  });

  it('is not taught by an attack that comes back every night', () => {
    const counts = habit(5).map((count, hour) => (hour >= 336 && hour % 24 === 3 ? 100 : count));
    expect(alertHours(counts)).toHaveLength(21);
  });

  it('expects a nightly job once it is vouched for on two nights', () => {
    const hours = toHours(habit(3).map((count, hour) => (hour >= 336 && hour % 24 === 3 ? 300 : count)));
    for (const night of [0, 1]) hours[hourOf(2, night, 3)]!.expected = 300;
    const spikes = new Series('calls', new WallClock('UTC'), SUNDAY, hours).rescore(0).slice(336).filter(isSpike);
    expect(spikes.map(({ expected }) => expected)).toEqual([300, 300]);
  });

  it('still sees a small spike after a huge one', () => {
    expect(alertHours(habit(4).with(350, 50_000).with(420, 60))).toEqual([350, 420]);
  });

  it('finds the one great burst of a series that is always bursting', () => {
    const next = random(3);
    const counts = Array.from({ length: 600 }, (_, hour) =>
      hour % 31 === 0 ? 400 + poisson(100, next) : poisson(30, next),
    );
    expect(alertHours(counts.with(500, 800))).toEqual([500]);
  });

  it('learns lasting growth in the end', () => {
    const counts = Array.from({ length: 8 * 168 }, (_, hour) => (hour < 336 ? 100 : 220));
    expect(alertHours(counts)).toContain(336);
    expect(findAlerts({ start: SUNDAY, counts }).at(-1)!.to).toBeLessThan(SUNDAY + 6 * 168 * HOUR_MS);
  });

  it.each([3, 30, 300])('stays quiet through half a year of random arrivals around %i an hour', (mean) => {
    const next = random(mean);
    const counts = Array.from({ length: 28 * 168 }, (_, hour) =>
      poisson(mean * (1 + 0.8 * Math.sin((hour * Math.PI) / 12)), next),
    );
    expect(alertHours(counts).length).toBeLessThanOrEqual(1);
  });

  it('expects what a person vouched for, and no more', () => {
    const spikesNextWeek = (total: number) => {
      const hours = toHours(
        habit(4)
          .with(hourOf(2, 0, 3), 300)
          .with(hourOf(3, 0, 3), total),
      );
      hours[hourOf(2, 0, 3)]!.expected = 300;
      new Series('calls', new WallClock('UTC'), SUNDAY, hours).rescore(0);
      return isSpike(hours[hourOf(3, 0, 3)]!);
    };
    expect([spikesNextWeek(320), spikesNextWeek(900)]).toEqual([false, true]);
  });

  it('follows the local clock across daylight saving', () => {
    const spikesIn = (zone: string) => {
      const local = new WallClock('America/New_York');
      const hours = toHours(habit(7)).map((hour) => ({
        ...hour,
        total: local.hourOfWeek(hour.start) === 62 ? 100 : 2,
      }));
      return new Series('calls', new WallClock(zone), SUNDAY, hours).rescore(0).slice(336).filter(isSpike).length;
    };
    expect(spikesIn('America/New_York')).toBe(0);
    expect(spikesIn('UTC')).toBeGreaterThan(0);
  });
});

describe('a sliding window', () => {
  /** Even traffic, plus bursts in the last five minutes of an hour and the first five of the next. */
  function spikesWith(usual: number, bursts: Record<number, [before: number, after: number]>) {
    const hours = toHours(Array(420).fill(usual)).map((hour, index) => {
      const [late, early] = [bursts[index]?.[0] ?? 0, bursts[index - 1]?.[1] ?? 0];
      const slots = Array<number>(12).fill(usual / 12);
      const total = usual + late + early;
      return { ...hour, total, calls: total, slots: slots.with(0, slots[0]! + early).with(11, slots[11]! + late) };
    });
    const scored = new Series('calls', new WallClock('UTC'), SUNDAY, hours).rescore(0).slice(336);
    return findSpikes(scored).map(({ total }) => total);
  }

  it('finds a burst that neither of its two hours would show', () => {
    expect(spikesWith(100, { 400: [40, 40] })).toEqual([280]);
    expect(spikesWith(0, { 400: [17, 3] })).toEqual([20]);
    expect(spikesWith(100, { 400: [40, 0], 401: [40, 0] })).toEqual([]);
  });

  it('counts the start of a burst that the next hour shows, and no ordinary hour beside it', () => {
    expect(spikesWith(2, { 400: [12, 300] })).toEqual([316]);
    expect(spikesWith(2, { 400: [1, 300] })).toEqual([302]);
  });

  it('takes two busy hours for no burst, though one window holds a little more', () => {
    const hours = toHours(Array(402).fill(100).with(400, 144).with(401, 144));
    hours[400]!.slots = [6, ...Array(10).fill(12), 18];
    hours[401]!.slots = [18, ...Array(10).fill(12), 6];
    expect(findSpikes(new Series('calls', new WallClock('UTC'), SUNDAY, hours).rescore(0).slice(336))).toEqual([]);
  });

  it('leaves alone a job that runs across the hour every day, a little earlier or later', () => {
    const job = Array.from({ length: 17 }, (_, day) => [day * 24 + 3, day === 15 ? [80, 40] : [60, 60]]);
    expect(spikesWith(0, Object.fromEntries(job))).toEqual([]);
  });
});

it('scores a series with the constants that the others choose', () => {
  const withPeak = (peak: number, labelled: boolean) => ({
    start: SUNDAY,
    counts: Array.from({ length: 360 }, (_, hour) => (hour === 350 ? peak : hour % 25 === 0 ? 1000 : 10)),
    windows: labelled ? [[SUNDAY + 350 * HOUR_MS, SUNDAY + 351 * HOUR_MS] as [number, number]] : [],
  });
  const { leftOut } = chooseTuning([withPeak(1150, true), withPeak(1250, false)]);
  expect(leftOut).toMatchObject([
    { overPeak: 1.3, found: 0 },
    { overPeak: 1.1, false_alerts: 1 },
  ]);
});

it('finds a burn spike when the same calls cost far more', () => {
  const hours = toHours(Array<number>(400).fill(400_000).with(390, 6_000_000).with(395, 700_000), 20);
  const scored = new Series('cost', new WallClock('UTC'), SUNDAY, hours).rescore(0);
  expect(scored.filter(isSpike)).toEqual([hours[390]]);
});

it('scores only the windows and alerts that follow the warm-up', () => {
  const window = (hour: number): [number, number] => [SUNDAY + hour * HOUR_MS, SUNDAY + (hour + 5) * HOUR_MS];
  const counts = habit(4).with(200, 500).with(402, 500).with(450, 500).with(451, 500);
  const score = scoreSeries({ start: SUNDAY, counts, windows: [window(198), window(400), window(600)] });
  expect(score).toMatchObject({ windows: 2, found: 1, false_alerts: 1, weeks: 2 });
});
