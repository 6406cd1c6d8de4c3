import { HOUR_MS } from '../model/units';
import { BASELINE_HOURS, TUNING } from './forecast';
import { type Hour, Series } from './series';
import { findSpikes } from './spikes';
import { WallClock, WEEK_HOURS } from './wall-clock';

export interface LabelledSeries {
  start: number;
  /** Calls in each hour. */
  counts: number[];
  /** Stretches that are known to be anomalous. */
  windows: [from: number, to: number][];
}

interface Alert {
  from: number;
  to: number;
  count: number;
  baseline: number;
  z_score: number;
}

export interface Score {
  windows: number;
  found: number;
  false_alerts: number;
  weeks: number;
  alerts: Alert[];
}

/** The spikes that the server would find, had these calls been made with one tool and key in a UTC workspace. */
export function findAlerts({ start, counts }: Omit<LabelledSeries, 'windows'>, tuning = TUNING): Alert[] {
  const hours = counts
    .map((total, index): Hour => ({ start: start + index * HOUR_MS, total, calls: total, expected: 0, forecast: null }))
    .filter(({ total }) => total > 0);
  const series = new Series('calls', new WallClock('UTC'), hours[0]?.start ?? start, hours, tuning);
  return findSpikes(series.rescore(start)).map(({ first, last, total, baseline, z_score }) => ({
    ...{ from: first.start, to: last.start + HOUR_MS },
    ...{ count: total, baseline, z_score },
  }));
}

/** Counts what follows the fortnight of warm-up. An alert is false when it touches no window. */
export function scoreSeries(series: LabelledSeries, tuning = TUNING): Score {
  const warm = series.start + BASELINE_HOURS * HOUR_MS;
  const alerts = findAlerts(series, tuning).filter(({ to }) => to > warm);
  const touches = (alert: Alert, [from, to]: [number, number]): boolean => alert.from <= to && alert.to > from;
  const windows = series.windows.filter(([from]) => from >= warm);
  return {
    windows: windows.length,
    found: windows.filter((window) => alerts.some((alert) => touches(alert, window))).length,
    false_alerts: alerts.filter((alert) => !series.windows.some((window) => touches(alert, window))).length,
    weeks: Math.max(0, series.counts.length - BASELINE_HOURS) / WEEK_HOURS,
    alerts,
  };
}
