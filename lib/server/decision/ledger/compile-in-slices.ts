import { compileConfig, compileRules, type Config } from '@/lib/engine/config/config';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import type { CompiledRule } from '@/lib/engine/rules/compile-rule';
import { giveWay } from '@/lib/server/platform/jobs/pacer';
import { loadConfigSource } from './load-config';
import type { Queryable } from './sql';

const SLICE_MS = 3;

/** Other workspaces are served in between. The thread remembers compiled rules, so doing it again costs little. */
export async function compileInSlices(source: Pick<ConfigSource, 'policies' | 'rules'>): Promise<CompiledRule[]> {
  const rules: CompiledRule[] = [];
  let since = performance.now();
  for (const rule of compileRules(source)) {
    rules.push(rule);
    if (performance.now() - since < SLICE_MS) continue;
    await giveWay();
    since = performance.now();
  }
  return rules;
}

export async function loadConfig(db: Queryable, workspaceId: string): Promise<Config> {
  const source = await loadConfigSource(db, workspaceId);
  return compileConfig(source, await compileInSlices(source));
}
