import type { MessagePort } from 'node:worker_threads';

/** A connection is a port that carries bytes of the PostgreSQL protocol. It ends when the port closes. */
export interface Connection {
  port: MessagePort;
  /** From a thread other than the one that opened the database. It leaves nothing in the session. */
  isGuest: boolean;
}

export type ToWorker = Connection | 'close';
export type FromWorker = 'ready' | { failure: string };
