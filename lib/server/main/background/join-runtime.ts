import { once, setMaxListeners } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import type { Sequencer } from '@/lib/server/decision/ledger/sequencer';
import { Ledgers } from '@/lib/server/decision/ledger/ledgers';
import type { Runtime } from '@/lib/server/decision/runtime';
import { createDb } from '@/lib/server/platform/db/client';
import { joinDatabase } from '@/lib/server/platform/db/database';
import type { Logger } from '@/lib/server/platform/logger';
import { createKeyring } from '@/lib/server/platform/secrets/keyring';
import type { Peer } from './peer';
import type { BackgroundData, ServingSide } from './sides';

// Loaded with the first bulk request.
const authenticate = (): Promise<typeof import('@/lib/server/identity/auth/authenticate')> =>
  import('@/lib/server/identity/auth/authenticate');
const people: Runtime['people'] = {
  actorOf: async (runtime, request) => (await authenticate()).authenticateActor(runtime, request),
  userOf: async (runtime, request) => (await authenticate()).authenticateUser(runtime, request),
};

const models: Runtime['models'] = {
  serves: () => Promise.resolve(false),
  ask: () => Promise.resolve({ failure: 'Only the serving thread asks models.' }),
};

function sequencerOf(serving: Peer<ServingSide>): Sequencer {
  return {
    append: (workspaceId, drafts) => serving('append', workspaceId, drafts),
    announce: (workspaceId, entries) => serving('announce', workspaceId, entries),
    async exclusive(workspaceId, work) {
      const { port1, port2 } = new MessageChannel();
      const resumed = serving('pauseLedger', workspaceId, port2);
      try {
        await Promise.race([once(port1, 'message'), resumed]);
        return await work();
      } finally {
        port1.close();
        await resumed;
      }
    },
  };
}

/** The background thread's runtime: its own connections, and the serving thread's ledgers for whatever it logs. */
export async function joinRuntime(
  { env, dataKeys }: BackgroundData,
  serving: Peer<ServingSide>,
  logger: Logger,
  stopping: AbortSignal,
): Promise<{ runtime: Runtime; close: () => Promise<void> }> {
  setMaxListeners(0, stopping);
  const database = await joinDatabase(env, logger, (port) => void serving('dialDatabase', port));
  const { pool } = database;
  const db = createDb(pool);
  const keyring = createKeyring({
    encryption: Buffer.from(dataKeys.encryption),
    derivation: Buffer.from(dataKeys.derivation),
  });
  const ledgers = new Ledgers({ pool, logger });
  const sequencer = sequencerOf(serving);
  const threads: Runtime['threads'] = {
    run: (workspaceId, task, { size }) => serving('runOnPool', workspaceId, task, size) as Promise<never>,
    close: () => Promise.resolve(),
  };
  return {
    runtime: { env, logger, db, pool, keyring, ledgers, sequencer, threads, people, models, stopping },
    async close() {
      await db.$disconnect();
      await database.close();
    },
  };
}
