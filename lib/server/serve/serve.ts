import { createServer, type RequestListener } from 'node:http';
import { bootstrapOwner } from '../auth/bootstrap';
import type { Env } from '../env';
import { createApi } from '../http/api';
import { pathOf, serveNode } from '../http/node-adapter';
import { fromWebRequest, toWebResponse } from '../http/web-adapter';
import { jobs } from '../jobs';
import { startJobs } from '../jobs/runner';
import type { Logger } from '../logger';
import { routes } from '../routes';
import { openRuntime } from '../runtime';
import { shareApi } from '../shared-process';
import { observeRoutes } from '../telemetry/observer';
import { startTelemetry } from '../telemetry/telemetry';
import { openConsole } from './console';
import { drain, listen } from './listen';

export interface ServeOptions {
  console: boolean;
  dev?: boolean;
}

interface Serving {
  /** The one-time link that creates the owner, while there is none. */
  setupUrl?: string;
  stop(): Promise<void>;
}

/** Longer than the 60 seconds for which load balancers commonly reuse a connection. */
const KEEP_ALIVE_MS = 65_000;

/** The API is answered here, ahead of Next, whose router is too slow for agent traffic. */
export async function serve(env: Env, logger: Logger, options: ServeOptions): Promise<Serving> {
  const stopping = new AbortController();
  const { runtime, close } = await openRuntime(env, logger, stopping.signal);
  try {
    const telemetry = await startTelemetry(runtime);
    const api = createApi(runtime, observeRoutes(routes, telemetry.observers));
    shareApi(async (request) => toWebResponse(await api.handle(fromWebRequest(request))));
    const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
    const pages: RequestListener | undefined = options.console
      ? await openConsole(runtime, server, options.dev ?? false)
      : undefined;
    server.on('request', (req, res) => {
      if (stopping.signal.aborted) res.shouldKeepAlive = false;
      if (pages && !api.owns(pathOf(req.url))) pages(req, res);
      else void serveNode(api.handle, req, res);
    });
    const setupUrl = await bootstrapOwner(runtime);
    await listen(server, env);
    const stopJobs = startJobs(runtime, jobs);
    return {
      setupUrl,
      async stop() {
        stopping.abort();
        await Promise.all([drain(server, env.shutdownSeconds * 1000), stopJobs()]);
        await Promise.all([close(), telemetry.stop()]);
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
