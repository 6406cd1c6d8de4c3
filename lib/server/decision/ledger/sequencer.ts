import type { Draft, Entry } from '@/lib/engine/model/entries';

/** The ledgers of the serving thread, as another thread reaches them. Its own would race with them as a replica's do. */
export interface Sequencer {
  append(workspaceId: string, drafts: readonly Draft[]): Promise<Entry[]>;
  exclusive<Result>(workspaceId: string, work: () => Promise<Result>): Promise<Result>;
  announce(workspaceId: string, entries: readonly Entry[]): Promise<void>;
}
