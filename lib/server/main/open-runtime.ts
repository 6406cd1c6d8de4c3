import { setMaxListeners } from 'node:events';
import { Ledgers } from '@/lib/server/decision/ledger/ledgers';
import { startReviewer } from '@/lib/server/decision/reviewer/queue';
import type { Runtime } from '@/lib/server/decision/runtime';
import { authenticateActor, authenticateUser } from '@/lib/server/identity/auth/authenticate';
import { createDb } from '@/lib/server/platform/db/client';
import { type Database, migrate, openDatabase } from '@/lib/server/platform/db/database';
import type { Env } from '@/lib/server/platform/env';
import type { Logger } from '@/lib/server/platform/logger';
import { loadDataKeys } from '@/lib/server/platform/secrets/data-keys';
import { createThreads } from '@/lib/server/platform/threads/threads';
import { createKeyring, type DataKeys } from '@/lib/server/platform/secrets/keyring';
import { upgradeTemplates } from '@/lib/server/surfaces/hooks/jobs';
import { workspaceModels } from '@/lib/server/surfaces/relay/ask';
import { withSimulations } from './demo/simulated-models';

const people = { actorOf: authenticateActor, userOf: authenticateUser };
const models = withSimulations(workspaceModels);

/** For each thread of the pool. The embedded database needs the memory more. */
const EMBEDDED_YOUNG_GENERATION_MB = 12;

/** Opens and migrates the database, and unlocks its keys. */
export async function openRuntime(
  env: Env,
  logger: Logger,
  stopping = new AbortController().signal,
): Promise<{ runtime: Runtime; database: Database; dataKeys: DataKeys; close: () => Promise<void> }> {
  setMaxListeners(0, stopping);
  const database = await openDatabase(env, logger);
  try {
    const { pool } = database;
    await migrate(pool, logger);
    const db = createDb(pool);
    const dataKeys = await loadDataKeys(db, env);
    const keyring = createKeyring(dataKeys);
    const threads = createThreads(
      new URL('./works-worker.js', import.meta.url),
      dataKeys,
      env.databaseUrl ? undefined : EMBEDDED_YOUNG_GENERATION_MB,
    );
    const ledgers = new Ledgers({ pool, logger });
    const runtime = { env, logger, db, pool, keyring, ledgers, threads, people, models, stopping };
    await upgradeTemplates(runtime);
    const stopReviewer = startReviewer(runtime);
    return {
      runtime,
      database,
      dataKeys,
      async close() {
        await stopReviewer();
        await threads.close();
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
