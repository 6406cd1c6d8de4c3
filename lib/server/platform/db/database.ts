import type { MessagePort } from 'node:worker_threads';
import pg from 'pg';
import type { Env } from '@/lib/server/platform/env';
import type { Logger } from '@/lib/server/platform/logger';
import { OperatorError } from '@/lib/server/platform/operator-error';
import { GuestClient } from './embedded/guest-client';
import { openEmbeddedHost } from './embedded/host';
import { SessionStream } from './embedded/session-stream';
import { applyMigrations, listMigrations } from './migrations';
import { allowLongTransaction, inTransaction } from './transaction';
import { CONNECT_MS, Watchdog } from './watchdog';

type Dial = (port: MessagePort) => void;

export interface Database {
  pool: pg.Pool;
  /** Of the embedded database: takes a connection from another thread. */
  admitGuest?: Dial;
  close(): Promise<void>;
}

type DatabaseEnv = Pick<Env, 'databaseUrl' | 'databaseConnections' | 'dataDir'>;

const OLDEST_SERVER = 15;

/** A server tuned with `synchronous_commit = off` would acknowledge decisions that it can still lose. */
const SESSION_SETTINGS = `
  SET TimeZone = 'UTC';
  SET lock_timeout = '5s';
  SET statement_timeout = '30s';
  SET idle_in_transaction_session_timeout = '30s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

function createPool(config: pg.PoolConfig, logger: Logger): pg.Pool {
  const pool = new pg.Pool(config);
  pool.on('error', (err) => {
    logger.warn({ err }, 'lost an idle database connection');
  });
  // A borrowed connection that breaks also fails its query; unheard, the event would end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

async function openServer(env: DatabaseEnv, logger: Logger): Promise<Database> {
  const pool = createPool(
    {
      connectionString: env.databaseUrl,
      application_name: 'sluice',
      max: env.databaseConnections,
      connectionTimeoutMillis: CONNECT_MS,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 5000,
      onConnect: (client) => watchdog.watch(client).then(() => client.query(SESSION_SETTINGS)),
    },
    logger,
  );
  const watchdog: Watchdog = new Watchdog(pool);
  const close = (): Promise<void> => pool.end().finally(() => watchdog.stop());
  try {
    const { rows } = await pool.query<{ major: number; encoding: string }>(
      `SELECT current_setting('server_version_num')::int / 10000 AS major, current_setting('server_encoding') AS encoding`,
    );
    const { major = 0, encoding = '' } = rows[0] ?? {};
    if (major < OLDEST_SERVER) throw new Error(`it is PostgreSQL ${major}, and Sluice needs ${OLDEST_SERVER} or later`);
    if (encoding !== 'UTF8') throw new Error(`its encoding is ${encoding}, and Sluice needs UTF8`);
  } catch (error) {
    await close();
    const cause: unknown = error instanceof AggregateError ? error.errors[0] : error;
    throw new OperatorError(
      `Cannot use the PostgreSQL database: ${cause instanceof Error ? cause.message : String(cause)}`,
    );
  }
  return { pool, close };
}

function embeddedPool(dial: Dial, logger: Logger, Client = pg.Client): pg.Pool {
  const connection = { stream: () => new SessionStream(dial), user: 'postgres', database: 'postgres', ssl: false };
  return createPool({ ...connection, Client, max: 1, connectionTimeoutMillis: 20_000, idleTimeoutMillis: 0 }, logger);
}

async function openEmbedded(env: DatabaseEnv, logger: Logger): Promise<Database> {
  const host = await openEmbeddedHost(env.dataDir, logger);
  const pool = embeddedPool((port) => host.connect({ port, isGuest: false }), logger);
  return {
    pool,
    admitGuest: (port) => host.connect({ port, isGuest: true }),
    async close() {
      await pool.end();
      await host.close();
    },
  };
}

/** Connects without touching the schema. */
export function openDatabase(env: DatabaseEnv, logger: Logger): Promise<Database> {
  return env.databaseUrl ? openServer(env, logger) : openEmbedded(env, logger);
}

/** For another thread of a process that has the database open. `dial` leads to its `admitGuest`. */
export async function joinDatabase(env: DatabaseEnv, logger: Logger, dial: Dial): Promise<Database> {
  if (env.databaseUrl) return openServer(env, logger);
  const pool = embeddedPool(dial, logger, GuestClient);
  return { pool, close: () => pool.end() };
}

export async function migrate(pool: pg.Pool, logger: Logger): Promise<void> {
  const applied = await inTransaction(pool, async (client) => {
    await allowLongTransaction(client);
    return applyMigrations(client, listMigrations());
  });
  if (applied.length > 0) logger.info({ migrations: applied.length }, 'migrated the database');
}
