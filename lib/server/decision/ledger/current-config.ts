import type { Config } from '@/lib/engine/config/config';
import { loadConfig } from './compile-in-slices';
import type { LogAccess } from './ledgers';

/** The configuration as of now, on whichever thread. */
export function currentConfig({ pool, ledgers, sequencer }: LogAccess, workspaceId: string): Promise<Config> {
  return sequencer ? loadConfig(pool, workspaceId) : ledgers.of(workspaceId).refresh();
}
