import { parseAsIsoDateTime, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { DAY_MS, HOUR_MS, MINUTE_MS } from './format-time';
import { useNow } from './use-now';

export const rangePresets = {
  '15m': { label: 'Last 15 minutes', ms: 15 * MINUTE_MS },
  '1h': { label: 'Last hour', ms: HOUR_MS },
  '24h': { label: 'Last 24 hours', ms: DAY_MS },
  '7d': { label: 'Last 7 days', ms: 7 * DAY_MS },
  '30d': { label: 'Last 30 days', ms: 30 * DAY_MS },
  '90d': { label: 'Last 90 days', ms: 90 * DAY_MS },
  all: { label: 'All time', ms: undefined },
};

type Preset = keyof typeof rangePresets;
export type TimeRange = { preset: Preset } | { from?: Date; to?: Date };

export interface TimeRangeState {
  range: TimeRange;
  presets: Preset[];
  /** The range as the API's `from` and `to`. A preset has no end, so that new events fall inside it. */
  bounds: { from?: string; to?: string };
  isDefault: boolean;
  setRange: (range: TimeRange | null) => void;
}

const allPresets = Object.keys(rangePresets) as Preset[];
const parsers = { range: parseAsStringLiteral(allPresets), from: parseAsIsoDateTime, to: parseAsIsoDateTime };

/** The start moves this seldom, since each move is a new query. */
const SLIDE_MS = 10 * MINUTE_MS;

function boundsOf(range: TimeRange, now: number): TimeRangeState['bounds'] {
  if (!('preset' in range)) return { from: range.from?.toISOString(), to: range.to?.toISOString() };
  const { ms } = rangePresets[range.preset];
  return ms ? { from: new Date(Math.floor((now - ms) / MINUTE_MS) * MINUTE_MS).toISOString() } : {};
}

/** The query that opens another screen on the same range. */
export function rangeParams(range: TimeRange): Record<string, string | undefined> {
  return 'preset' in range ? { range: range.preset } : boundsOf(range, 0);
}

/**
 * A time range kept in the URL, as `?range=` or as `?from=&to=`. With `to` alone it is as long as the default.
 * "All time" is offered where it is the default.
 */
export function useTimeRange(defaultPreset: Preset): TimeRangeState {
  const [{ range: preset, from, to }, setParams] = useQueryStates(parsers, { history: 'push' });
  const now = useNow(SLIDE_MS);
  const { ms } = rangePresets[defaultPreset];
  const start = from ?? (to && ms ? new Date(Math.ceil((to.getTime() - ms) / MINUTE_MS) * MINUTE_MS) : undefined);
  const range: TimeRange = (from ?? to) ? { from: start, to: to ?? undefined } : { preset: preset ?? defaultPreset };
  return {
    range,
    presets: allPresets.filter((name) => name !== 'all' || defaultPreset === 'all'),
    bounds: boundsOf(range, now),
    isDefault: 'preset' in range && range.preset === defaultPreset,
    setRange: (chosen) =>
      void setParams(
        chosen && 'preset' in chosen
          ? { range: chosen.preset, from: null, to: null }
          : { range: null, from: chosen?.from ?? null, to: chosen?.to ?? null },
      ),
  };
}
