import { compileConfig, type Config } from '@/lib/engine/config/config';
import type { LogAccess } from './ledgers';
import { loadConfigSource } from './load-config';

/** The configuration as of now, on whichever thread. */
export async function currentConfig({ pool, ledgers, sequencer }: LogAccess, workspaceId: string): Promise<Config> {
  return sequencer ? compileConfig(await loadConfigSource(pool, workspaceId)) : ledgers.of(workspaceId).refresh();
}
