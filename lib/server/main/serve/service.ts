import type { Runtime } from '@/lib/server/decision/runtime';
import { streamsWithLag } from '@/lib/server/insight/streams/lag';
import { inBackground } from '@/lib/server/main/background/bulk-routes';
import { servingSide } from '@/lib/server/main/background/serving-side';
import { BackgroundThread } from '@/lib/server/main/background/thread';
import { jobs } from '@/lib/server/main/jobs';
import { openRuntime } from '@/lib/server/main/open-runtime';
import { routes } from '@/lib/server/main/routes';
import type { Env } from '@/lib/server/platform/env';
import { type Api, createApi } from '@/lib/server/platform/http/api';
import { startJobs } from '@/lib/server/platform/jobs/runner';
import type { Logger } from '@/lib/server/platform/logger';
import { startTelemetry } from '@/lib/server/platform/telemetry/telemetry';
import { bootstrapOwner } from '@/lib/server/policy/set-up/first-owner';

/** The background thread's share of the database connections. */
const BACKGROUND_CONNECTIONS = 0.3;

/** Brings requests to the API. It resolves once they can come, with what lets those under way finish. */
export type Front = (runtime: Runtime, api: Api) => Promise<{ drain(): Promise<void> }>;

/** Opens the database, and runs the API behind a front, with its telemetry and jobs. Returns what stops it all. */
export async function startService(env: Env, logger: Logger, front: Front): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const lent = Math.ceil(env.databaseConnections * BACKGROUND_CONNECTIONS);
  const kept = { ...env, databaseConnections: env.databaseConnections - lent };
  const { runtime, database, dataKeys, close } = await openRuntime(kept, logger, stopping.signal);
  const data = { env: { ...env, databaseConnections: lent }, dataKeys };
  const background = new BackgroundThread(data, servingSide(runtime, database), logger);
  runtime.background = background;
  try {
    const telemetry = await startTelemetry(runtime, routes.map(inBackground), () => streamsWithLag(runtime.pool));
    const setupUrl = await bootstrapOwner(runtime);
    const { drain } = await front(runtime, createApi(runtime, telemetry.routes));
    const stopJobs = startJobs(runtime, jobs);
    logger.info({ url: env.publicUrl, database: env.databaseUrl ? 'postgres' : 'embedded' }, 'ready');
    // For the person at the terminal: standard output is the log, which must never hold the link.
    console.error(`\nSluice is running at ${env.publicUrl}\n`);
    if (setupUrl) console.error(`Create the owner's account with this one-time link:\n\n  ${setupUrl}\n`);
    return async () => {
      stopping.abort();
      await Promise.all([drain(), stopJobs(), background.stop()]);
      await background.close();
      await Promise.all([close(), telemetry.stop()]);
    };
  } catch (error) {
    await background.close();
    await close();
    throw error;
  }
}
