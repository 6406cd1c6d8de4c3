import type { Route } from '@/lib/server/platform/http/route';
import type { Observed, StreamReading } from './observed';
import { observeRoutes } from './observer';
import { logRequests } from './request-log';

/** Starts what the environment asks for, and gives the routes to serve. Libraries are loaded only when they are used. */
export async function startTelemetry<Runtime extends Observed>(
  runtime: Runtime,
  routes: Route<Runtime>[],
  readStreams: () => Promise<StreamReading[]>,
): Promise<{ routes: Route<Runtime>[]; stop: () => Promise<void> }> {
  const { env, logger } = runtime;
  const tracing = env.tracesUrl ? (await import('./tracing')).startTracing(runtime, env.tracesUrl) : undefined;
  const observers = [
    env.metricsToken ? (await import('./metrics')).startMetrics(runtime, readStreams) : undefined,
    logger.isLevelEnabled('debug') ? logRequests(logger) : undefined,
  ].filter((observer) => observer !== undefined);
  return {
    routes: observeRoutes(tracing ? routes.map(tracing.trace) : routes, observers),
    stop: async () => tracing?.stop(),
  };
}
