import type { anomalyEndpoints } from '@/lib/contracts/anomalies';
import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { isSpike, type Metric } from '@/lib/engine/anomalies/series';
import { type SeriesId, WHOLE_WORKSPACE } from '@/lib/engine/anomalies/tally';
import { WEEK_HOURS } from '@/lib/engine/anomalies/wall-clock';
import { HOUR_MS, toUsd } from '@/lib/engine/model/units';
import type { Scope } from '@/lib/server/decision/scope';
import type { Finding } from '../detection/findings';
import { loadSeries } from '../detection/hours';
import { readSession, type Session } from '../detection/session';
import { requireFinding } from './read';

type Week = ResponseInputOf<typeof anomalyEndpoints.baseline>;
type Chart = ResponseInputOf<typeof anomalyEndpoints.chart>;

const HOURS_BEFORE = 36;
const HOURS_AFTER = 12;

export function seriesOf({ kind, key_id, tool_name }: Finding): SeriesId {
  return { key_id, tool_name, metric: kind === 'burn_spike' ? 'cost' : 'calls' };
}

function inUnit(metric: Metric, total: number): number {
  return metric === 'cost' ? toUsd(Math.round(total)) : total;
}

/** The usual week as it was known when the hour `start` began. */
export async function usualWeek(session: Session, id: SeriesId, start: number): Promise<Week> {
  const [loaded] = await loadSeries(session, [{ ...id, start }], start);
  const ahead = loaded?.series.weekFrom(start) ?? [];
  const sunday = (WEEK_HOURS - session.clock.hourOfWeek(start)) % WEEK_HOURS;
  return {
    metric: id.metric,
    timezone: session.clock.timeZone,
    usual: [...ahead.slice(sunday), ...ahead.slice(0, sunday)].map((total) => inUnit(id.metric, total)),
    learned_since: loaded?.since ?? null,
  };
}

export async function workspaceWeek({ runtime, workspaceId }: Scope, metric: Metric): Promise<Week> {
  const session = await readSession(runtime.db, workspaceId);
  return usualWeek(session, { ...WHOLE_WORKSPACE, metric }, session.clock.hourStart(Date.now()));
}

export async function chartFinding({ runtime: { db }, workspaceId }: Scope, id: string): Promise<Chart> {
  const finding = await requireFinding(db, workspaceId, id);
  const session = await readSession(db, workspaceId);
  const { clock } = session;
  const series = seriesOf(finding);
  const began = clock.hourStart(finding.first_seen);
  const from = began - HOURS_BEFORE * HOUR_MS;
  const latest = Math.min(Math.max(Date.now(), finding.last_seen), finding.last_seen + HOURS_AFTER * HOUR_MS);
  const length = Math.min(WEEK_HOURS, Math.floor((latest - from) / HOUR_MS) + 1);

  const week = await usualWeek(session, series, began);
  const [loaded] = await loadSeries(session, [{ ...series, start: from }], from + length * HOUR_MS);
  const stored = new Map(loaded?.hours.map((hour) => [clock.hourStart(hour.start), hour]));
  const isSpiking = finding.kind.endsWith('_spike') && finding.status !== 'withdrawn';
  const hours = Array.from({ length }, (_, index) => {
    const at = clock.hourStart(from + index * HOUR_MS);
    const hour = stored.get(at);
    const expected = hour?.forecast?.baseline ?? loaded?.series.forecast(at).baseline ?? 0;
    return {
      at,
      observed: inUnit(series.metric, hour?.total ?? 0),
      expected: inUnit(series.metric, expected),
      spike: hour !== undefined && (isSpike(hour) || (isSpiking && at >= began && at <= finding.last_seen)),
    };
  });
  return { ...week, hour_of_week: clock.hourOfWeek(began), hours };
}
