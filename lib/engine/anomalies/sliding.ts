import { HOUR_MS } from '../model/units';
import type { Forecast } from './forecast';
import { type Hour, isSpike } from './series';

export const SLOTS = 12;
export const SLOT_MS = HOUR_MS / SLOTS;

/** Beside an hour that is a spike by itself, this much of the way to its own threshold makes an hour part of it. */
const LEAST_PART = 0.25;

/** Of many windows, one is the fullest by luck. A burst holds this many deviations more than the rest of its two hours. */
const CHANCE_DEVIATIONS = 4;

type Judged = Hour & { forecast: Forecast; slots: number[] };

/** 0 at the baseline and 1 at the threshold. */
function rise({ total, forecast: { baseline, threshold } }: Judged): number {
  return (total - baseline) / (threshold - baseline);
}

/** The fullest 60 minutes that reach into both hours. In its `share`, a call counts as a part of its own hour's threshold. */
function fullestWindow(earlier: Judged, later: Judged): { share: number; total: number } {
  let [before, after] = [earlier.total, 0];
  let fullest = { share: 0, total: 0 };
  for (let slot = 0; slot < SLOTS - 1; slot++) {
    before -= earlier.slots[slot] ?? 0;
    after += later.slots[slot] ?? 0;
    const share = before / earlier.forecast.threshold + after / later.forecast.threshold;
    if (share > fullest.share) fullest = { share, total: before + after };
  }
  return fullest;
}

/** Rounding must not tip a window that holds exactly the threshold, or exactly as much as an hour. */
const ROUNDING = 1e-9;

function shareBurst(earlier: Judged, later: Judged): boolean {
  const hours = [earlier, later];
  const fullerHour = Math.max(...hours.map(({ total, forecast }) => total / forecast.threshold));
  const { share, total: inside } = fullestWindow(earlier, later);
  if (share < Math.max(1 - ROUNDING, fullerHour + ROUNDING)) return false;
  const both = earlier.total + later.total;
  if (inside - (both - inside) < CHANCE_DEVIATIONS * Math.sqrt(both * later.forecast.grain)) return false;
  // A job that always runs across the hour fills such a window too, but raises neither hour.
  if (rise(earlier) + rise(later) < 1 - ROUNDING) return false;
  return !hours.some(isSpike) || hours.every((hour) => rise(hour) >= LEAST_PART);
}

/** An hour that is too small for a forecast of its own is judged by its neighbour's. */
function judged(hour: Hour, neighbour: Hour): Judged | undefined {
  const forecast = hour.forecast ?? neighbour.forecast;
  return forecast && hour.slots ? { ...hour, forecast, slots: hour.slots } : undefined;
}

/** Of hours in order, those that are part of a spike, by themselves or in a sliding window, with what they were judged by. */
export function spikingHours<H extends Hour>(hours: H[]): [H, Forecast][] {
  const found = new Map<H, Forecast>();
  hours.forEach((hour, index) => {
    const before = hours[index - 1];
    if (before && hour.start - before.start <= HOUR_MS && !before.expected === !hour.expected) {
      const [earlier, later] = [judged(before, hour), judged(hour, before)];
      if (earlier && later && shareBurst(earlier, later)) found.set(before, earlier.forecast).set(hour, later.forecast);
    }
    if (hour.forecast && isSpike(hour)) found.set(hour, hour.forecast);
  });
  return [...found];
}
