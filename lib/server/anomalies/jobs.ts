import { DAY_MS, HOUR_MS } from '@/lib/engine/units';
import type { Job } from '@/lib/server/jobs/job';
import { createPacer } from '@/lib/server/jobs/pacer';
import { followLog } from '@/lib/server/ledger/follow';
import { announceFindings } from './detection/announce';
import { LiveDetector } from './detection/live';

/** The feed's longest window and the baseline before it, with room to spare. */
export const HISTORY_DAYS = 120;
const ROWS_AT_ONCE = 5000;

const detector = new LiveDetector();

export const detectAnomaliesJob: Job = {
  name: 'anomalies',
  everyMs: 1000,
  async run(runtime) {
    try {
      await followLog(runtime, 'anomalies', (tx, workspaceId, entries) => detector.absorb(tx, workspaceId, entries));
    } finally {
      // One workspace's failure must not silence the others.
      await announceFindings(runtime);
    }
  },
};

export const pruneBaselinesJob: Job = {
  name: 'prune-baselines',
  everyMs: 6 * HOUR_MS,
  async run({ db }, signal) {
    const pace = createPacer();
    const before = Date.now() - HISTORY_DAYS * DAY_MS;
    for (let deleted = ROWS_AT_ONCE; deleted === ROWS_AT_ONCE && !signal.aborted; await pace()) {
      deleted = await db.$executeRaw`
        DELETE FROM anomaly_hours
        WHERE ctid = ANY(ARRAY(SELECT ctid FROM anomaly_hours WHERE start < ${before}::float8 LIMIT ${ROWS_AT_ONCE}))`;
    }
  },
};
