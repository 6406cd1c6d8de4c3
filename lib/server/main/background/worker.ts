import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import type pg from 'pg';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Handler } from '@/lib/server/platform/http/message';
import { paceBy } from '@/lib/server/platform/jobs/pacer';
import { startJobs } from '@/lib/server/platform/jobs/runner';
import { createLogger } from '@/lib/server/platform/logger';
import { receiveRequest } from './forward-request';
import { backgroundJobs } from './jobs';
import { joinRuntime } from './join-runtime';
import { connectPeer } from './peer';
import type { BackgroundData, BackgroundSide, ServingSide } from './sides';

/** Leaves this thread a sixth of a core that another wants too, so that its work ends under any load. */
const NICER_BY = 7;
/** The transaction may be the waiting work's own, or one of an endless series. */
const TRANSACTION_PATIENCE_MS = 50;

const data = workerData as BackgroundData;
const logger = createLogger(data.env.logLevel);
const stopping = new AbortController();
let bulkApi: Promise<Handler> | undefined;

// Only on Linux has a thread its own priority. On the embedded database, decisions wait for this thread's transactions.
if (process.platform === 'linux' && data.env.databaseUrl)
  os.setPriority(Math.min(os.getPriority() + NICER_BY, os.constants.priority.PRIORITY_LOW));

async function loadBulkApi(): Promise<Handler> {
  const { bulkRoutes } = await import('./bulk-routes');
  const { createApi } = await import('@/lib/server/platform/http/api');
  return createApi((await joined).runtime, bulkRoutes).handle;
}

/** Work on this thread would hold up a transaction that it has open, and on the embedded database every decision too. */
async function transactionEnded(pool: pg.Pool): Promise<void> {
  const until = performance.now() + TRANSACTION_PATIENCE_MS;
  while (pool.idleCount < pool.totalCount && performance.now() < until) await sleep(1);
}

const backgroundSide: BackgroundSide = {
  catchUp: async (workspaceId) => catchUp((await joined).runtime, workspaceId),
  serve: async (port) => receiveRequest(port, async (request) => (await (bulkApi ??= loadBulkApi()))(request), logger),
  async stop() {
    stopping.abort();
    await (
      await stopJobs
    )();
  },
  close: async () => (await joined).close(),
};

const serving = connectPeer<ServingSide>(data.port, backgroundSide, logger);
paceBy(async (requestsSeen, longestMs) => {
  const requests = await serving('rest', requestsSeen, longestMs);
  if (!data.env.databaseUrl) await transactionEnded((await joined).runtime.pool);
  return requests;
});
const joined = joinRuntime(data, serving, logger, stopping.signal);
const stopJobs = joined.then(({ runtime }) => startJobs(runtime, backgroundJobs));
