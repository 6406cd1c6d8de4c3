import type { MessagePort } from 'node:worker_threads';
import type { Draft, Entry } from '@/lib/engine/model/entries';
import type { Env } from '@/lib/server/platform/env';
import type { DataKeys } from '@/lib/server/platform/secrets/keyring';

export interface BackgroundData {
  env: Env;
  dataKeys: Record<keyof DataKeys, Uint8Array>;
  port: MessagePort;
}

/** What the serving thread does for the background thread. */
export interface ServingSide {
  append(workspaceId: string, drafts: readonly Draft[]): Promise<Entry[]>;
  /** Says on the port when the workspace's ledger stands still, and keeps it so until the port closes. */
  pauseLedger(workspaceId: string, port: MessagePort): Promise<void>;
  announce(workspaceId: string, entries: readonly Entry[]): void;
  runOnPool(workspaceId: string, task: unknown, size: number): Promise<unknown>;
  dialDatabase(port: MessagePort): void;
  rest(requestsSeen: number, longestMs: number): Promise<number>;
}

export interface BackgroundSide {
  catchUp(workspaceId: string): Promise<void>;
  /** Takes the port of one forwarded request. */
  serve(port: MessagePort): Promise<void>;
  /** Ends the jobs, while requests under way finish. */
  stop(): Promise<void>;
  close(): Promise<void>;
}
