import type pg from 'pg';
import { collectDefaultMetrics, Counter, Gauge, Histogram } from 'prom-client';
import type { Observed, StreamReading } from './observed';
import type { RequestObserver } from './observer';
import { measureStreams } from './stream-metrics';

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

function measurePool(pool: pg.Pool): void {
  new Gauge({
    name: 'sluice_database_connections',
    help: 'Database connections that are busy or idle, and queries waiting for one',
    labelNames: ['state'],
    collect() {
      this.set({ state: 'busy' }, pool.totalCount - pool.idleCount);
      this.set({ state: 'idle' }, pool.idleCount);
      this.set({ state: 'waiting' }, pool.waitingCount);
    },
  });
}

function measureLog({ ledgers }: Observed): void {
  const commits = new Counter({ name: 'sluice_log_commits_total', help: 'Commits to the log' });
  const appended = new Counter({ name: 'sluice_log_entries_total', help: 'Entries committed', labelNames: ['type'] });
  const decisions = new Counter({
    name: 'sluice_decisions_total',
    help: 'Decisions committed',
    labelNames: ['kind', 'surface', 'verdict', 'reason_code'],
  });
  ledgers.observe((_workspaceId, entries) => {
    commits.inc();
    for (const entry of entries) {
      appended.inc({ type: entry.type });
      if (entry.type !== 'decision') continue;
      const { kind = 'tool', surface, verdict, reason_code } = entry;
      decisions.inc({ kind, surface, verdict, reason_code });
    }
  });
}

/** Every label comes from a fixed list or is a stream's id, never from a caller, so the number of series is bounded. */
export function startMetrics(runtime: Observed, readStreams: () => Promise<StreamReading[]>): RequestObserver {
  collectDefaultMetrics();
  measurePool(runtime.pool);
  measureLog(runtime);
  measureStreams(readStreams);
  const durations = new Histogram({
    name: 'sluice_http_request_duration_seconds',
    help: 'Time until an API request is answered, or its stream begins',
    labelNames: ['method', 'route', 'status'],
    buckets: LATENCY_BUCKETS,
  });
  return ({ method, path }) => {
    const began = performance.now();
    return ({ status }) => durations.observe({ method, route: path, status }, (performance.now() - began) / 1000);
  };
}
