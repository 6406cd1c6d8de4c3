import { setMaxListeners } from 'node:events';
import type pg from 'pg';
import { createDb, type Db } from './db/client';
import { migrate, openDatabase } from './db/database';
import type { Env } from './env';
import { Ledgers } from './ledger/ledgers';
import type { Logger } from './logger';
import { loadDataKeys } from './secrets/data-keys';
import { createKeyring, type Keyring } from './secrets/keyring';

/** Everything that exists once per process, passed explicitly to whatever needs it. */
export interface Runtime {
  env: Env;
  logger: Logger;
  db: Db;
  pool: pg.Pool;
  keyring: Keyring;
  ledgers: Ledgers;
  /** Aborts when shutdown begins: long polls and idle streams should end then. */
  stopping: AbortSignal;
}

/** Opens and migrates the database, and unlocks its keys. */
export async function openRuntime(
  env: Env,
  logger: Logger,
  stopping = new AbortController().signal,
): Promise<{ runtime: Runtime; close: () => Promise<void> }> {
  setMaxListeners(0, stopping);
  const database = await openDatabase(env, logger);
  try {
    const { pool } = database;
    await migrate(pool, logger);
    const db = createDb(pool);
    const keyring = createKeyring(await loadDataKeys(db, env));
    const ledgers = new Ledgers({ pool, logger });
    return {
      runtime: { env, logger, db, pool, keyring, ledgers, stopping },
      async close() {
        await ledgers.close();
        await db.$disconnect();
        await database.close();
      },
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}
