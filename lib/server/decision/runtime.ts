import type pg from 'pg';
import type { Db } from '@/lib/server/platform/db/client';
import type { Env } from '@/lib/server/platform/env';
import type { Handler, Incoming } from '@/lib/server/platform/http/message';
import type { Logger } from '@/lib/server/platform/logger';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import type { Threads } from '@/lib/server/platform/threads/threads';
import type { Ledgers } from './ledger/ledgers';
import type { Sequencer } from './ledger/sequencer';
import type { Models } from './models';
import type { Scope, SignedInUser } from './scope';

/** Tells who sent a request, or throws its 401. */
interface People {
  actorOf(runtime: Runtime, request: Incoming): Promise<Scope>;
  userOf(runtime: Runtime, request: Incoming): Promise<SignedInUser>;
}

/** The thread of the followers and of bulk work. */
export interface Background {
  /** False if the thread crashed before it had done so. */
  catchUp(workspaceId: string): Promise<boolean>;
  handle: Handler;
}

/** Everything that exists once per process, passed explicitly to whatever needs it. */
export interface Runtime {
  env: Env;
  logger: Logger;
  db: Db;
  pool: pg.Pool;
  keyring: Keyring;
  ledgers: Ledgers;
  threads: Threads;
  /** Only on a server's serving thread. A command does that work itself. */
  background?: Background;
  /** Only on the background thread. */
  sequencer?: Sequencer;
  people: People;
  models: Models<Runtime>;
  /** Aborts when shutdown begins: long polls and idle streams should end then. */
  stopping: AbortSignal;
}
