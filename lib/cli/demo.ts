import { demoEndpoints } from '@/lib/contracts/demo';
import { firstOwner, loadDemo } from '@/lib/server/main/demo/load-demo';
import { openRuntime } from '@/lib/server/main/open-runtime';
import { routes } from '@/lib/server/main/routes';
import { readEnv } from '@/lib/server/platform/env';
import { createApi } from '@/lib/server/platform/http/api';
import { createLogger } from '@/lib/server/platform/logger';
import { OperatorError } from '@/lib/server/platform/operator-error';
import { bootstrapOwner } from '@/lib/server/policy/set-up/first-owner';
import { connect } from './api-client';
import { fetchByProxy } from './fetch';
import type { ServerOptions } from './server-options';

const PROBE_MS = 3000;

function isRunning(url: string): Promise<boolean> {
  return fetchByProxy(`${url.replace(/\/+$/, '')}/api/health`, { signal: AbortSignal.timeout(PROBE_MS) }).then(
    // A proxy answers for a server that is not there.
    ({ status }) => status !== 502 && status !== 504,
    () => false,
  );
}

function announce(url: string, { id, name }: { id: string; name: string }): void {
  console.log(`The workspace "${name}" is ready at ${url}/firewall?workspace=${id}`);
}

/** With a token it asks the running server. Otherwise it opens the database itself, as the first owner. */
export async function demoCommand({ url, token }: ServerOptions): Promise<void> {
  const running = await isRunning(url);
  if (running && token) return announce(url, await connect(url, token)(demoEndpoints.load, {}));
  const env = readEnv();
  if (running && !env.databaseUrl) {
    throw new OperatorError(
      'The running server holds the embedded database. Choose "Load a demo" in the console, give an access token with --token, or stop the server first.',
    );
  }
  const { runtime, close } = await openRuntime(env, createLogger('silent'));
  try {
    if (env.adminEmail) await bootstrapOwner(runtime);
    const owner = await firstOwner(runtime);
    if (!owner)
      throw new OperatorError('The demo needs an owner. Start Sluice and create one with the link that it prints.');
    announce(env.publicUrl, await loadDemo(runtime, createApi(runtime, routes).handle, owner));
    if (!running) console.log(`Start Sluice and sign in as ${owner.email} to see it.`);
  } finally {
    await close();
  }
}
