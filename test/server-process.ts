import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bundleServer, WITH_LIBRARIES } from '../scripts/bundle.js';
import { freePort } from './free-port';
import { createDatabase } from './postgres-cluster';

export type DatabaseKind = 'postgres' | 'embedded';
export type Variables = Record<string, string | undefined>;

export const OWNER = {
  email: 'owner@example.com',
  password: 'correct horse battery staple',
  token: 'test-owner-token-0123456789abcdef',
};

/**
 * These processes do not live long. V8 would spend nearly half of their CPU time optimising the WebAssembly of Prisma and
 * PGlite, so here it optimises only what runs very often. Its collector's extra threads only cost on cores that are full.
 */
export const SHORT_LIVED = ['--wasm-tiering-budget=300000000', '--single-threaded-gc', '--min-semi-space-size=16'];

/** Loading the libraries file by file is a third of a start. */
const QUICK_TO_START = {
  ...WITH_LIBRARIES,
  external: ['next', '@electric-sql/pglite', 'pg-native', 'piscina', 'prom-client'],
  minifyWhitespace: true,
  sourcemap: false,
};

/** Bundles to a private folder, so that test runs do not disturb each other or a running server. */
export async function buildCli(isStartedOften = false): Promise<{ cli: string; remove(): void }> {
  const cache = path.join(import.meta.dirname, '..', '.cache');
  fs.mkdirSync(cache, { recursive: true });
  const folder = fs.mkdtempSync(path.join(cache, 'test-'));
  const remove = () => fs.rmSync(folder, { recursive: true, force: true });
  await bundleServer(folder, isStartedOften ? QUICK_TO_START : {}).catch((error: unknown) => {
    remove();
    throw error;
  });
  return { cli: path.join(folder, 'sluice.js'), remove };
}

/** A fresh database and data folder, as the variables that point Sluice at them. */
export async function createStorage(kind: DatabaseKind, clusterUrl: string) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-test-'));
  const database = kind === 'postgres' ? await createDatabase(clusterUrl) : undefined;
  return {
    folder,
    env: { SLUICE_DATA_DIR: path.join(folder, 'data'), DATABASE_URL: database?.url } as Variables,
    async remove() {
      await database?.drop();
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The developer's own Sluice settings must never reach a test. */
export function isolatedEnv(env: Variables): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(SLUICE_|OTEL_|DATABASE_URL$|PORT$|HOST$|(https?|no)_proxy$)/i.test(name),
  );
  return { ...Object.fromEntries(inherited), NODE_ENV: 'production', ...env };
}

/** Runs `sluice start`, by default without the console's pages, and waits until it is ready. */
export async function spawnServer(
  cli: string,
  variables: Variables,
  logFile: string,
  flags = ['--no-console'],
  nodeFlags = SHORT_LIVED,
) {
  const env: Variables = {
    SLUICE_ADMIN_EMAIL: OWNER.email,
    SLUICE_ADMIN_PASSWORD: OWNER.password,
    SLUICE_ADMIN_TOKEN: OWNER.token,
    SLUICE_ALLOW_HOSTS: '127.0.0.1,localhost',
    ...variables,
    PORT: variables.PORT ?? String(await freePort()),
  };
  const log = fs.openSync(logFile, 'a');
  const child = spawn(process.execPath, [...nodeFlags, cli, 'start', ...flags], {
    env: isolatedEnv(env),
    stdio: ['ignore', log, log],
  });
  fs.closeSync(log);
  const killOnExit = () => child.kill('SIGKILL');
  process.once('exit', killOnExit);
  const exited = once(child, 'exit').then(([code]) => {
    process.off('exit', killOnExit);
    return code as number | null;
  });

  const url = `http://127.0.0.1:${env.PORT}`;
  const logs = () => fs.readFileSync(logFile, 'utf8');
  const isReady = () =>
    fetch(`${url}/api/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`The server did not start:\n${logs()}`);
    await sleep(100);
  }
  return {
    url,
    env,
    pid: child.pid as number,
    logs,
    /** Gives the exit code. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
