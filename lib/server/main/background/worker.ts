import os from 'node:os';
import { workerData } from 'node:worker_threads';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Handler } from '@/lib/server/platform/http/message';
import { paceBy } from '@/lib/server/platform/jobs/pacer';
import { connectPeer } from '@/lib/server/platform/jobs/peer';
import { startJobs } from '@/lib/server/platform/jobs/runner';
import { createLogger } from '@/lib/server/platform/logger';
import { receiveRequest } from './forward-request';
import { backgroundJobs } from './jobs';
import { joinRuntime } from './join-runtime';
import type { BackgroundData, BackgroundSide, ServingSide } from './sides';

/** Leaves this thread a sixth of a core that another wants too, so that its work ends under any load. */
const NICER_BY = 7;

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
paceBy((requestsSeen, longestMs) => serving('rest', requestsSeen, longestMs));
const joined = joinRuntime(data, serving, logger, stopping.signal);
const stopJobs = joined.then(({ runtime }) => startJobs(runtime, backgroundJobs));
