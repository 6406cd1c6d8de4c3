import type { Observed } from './observed';
import type { RequestObserver } from './observer';
import { logRequests } from './request-log';

/** Starts what the environment asks for. Libraries are loaded only when they are used. */
export async function startTelemetry(
  runtime: Observed,
): Promise<{ observers: RequestObserver[]; stop: () => Promise<void> }> {
  const { env, logger } = runtime;
  const tracing = env.tracesUrl ? (await import('./tracing')).startTracing(runtime, env.tracesUrl) : undefined;
  const observers = [
    tracing?.observer,
    env.metricsToken ? (await import('./metrics')).startMetrics(runtime) : undefined,
    logger.isLevelEnabled('debug') ? logRequests(logger) : undefined,
  ];
  return { observers: observers.filter((observer) => observer !== undefined), stop: async () => tracing?.stop() };
}
