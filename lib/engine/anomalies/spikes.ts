import { HOUR_MS } from '../model/units';
import { zScore } from './forecast';
import { type Hour, outgrewMark } from './series';
import { spikingHours } from './sliding';

/** Consecutive hours that pass their thresholds, alone or in a sliding window. Hours marked as expected never cover for those that follow. */
export interface Spike<H extends Hour> {
  first: H;
  last: H;
  total: number;
  calls: number;
  baseline: number;
  /** The z-score of the hour that stands out most. */
  z_score: number;
  peak: H;
  hours: H[];
  /** It was marked as expected, and far more has come since. */
  outgrown: boolean;
}

export function findSpikes<H extends Hour>(hours: H[]): Spike<H>[] {
  const spikes: Spike<H>[] = [];
  for (const [hour, forecast] of spikingHours(hours.toSorted((a, b) => a.start - b.start))) {
    const z_score = zScore(hour.total, forecast);
    let spike = spikes.at(-1);
    if (!spike || hour.start - spike.last.start > HOUR_MS || !hour.expected !== !spike.last.expected) {
      spike = {
        first: hour,
        last: hour,
        total: 0,
        calls: 0,
        baseline: 0,
        z_score,
        peak: hour,
        hours: [],
        outgrown: false,
      };
      spikes.push(spike);
    }
    spike.last = hour;
    spike.hours.push(hour);
    spike.total += hour.total;
    spike.calls += hour.calls;
    spike.baseline += forecast.baseline;
    spike.outgrown ||= outgrewMark(hour);
    if (z_score > spike.z_score) Object.assign(spike, { z_score, peak: hour });
  }
  return spikes;
}
