import type { anomalyEndpoints } from '@/lib/contracts/anomalies';
import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { eventFiltersSchema } from '@/lib/contracts/events';
import { MANY } from '@/lib/engine/anomalies/call';
import { idAt } from '@/lib/engine/model/entry-id';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { findSeqs } from '@/lib/server/decision/projections/find-entries';
import type { Scope } from '@/lib/server/decision/scope';
import { searchOf } from '@/lib/server/insight/events/search';
import type { StoredFinding } from '../detection/findings';
import { keysOfLineage, requireFinding } from './read';

type Filters = Record<string, string | undefined>;

/** A new host's finding counts the calls of every key and tool. */
function filtersOf(finding: StoredFinding, key_id: string): Filters {
  const { kind, tool_name, destination, run_id, conversation_id } = finding;
  const [from, to] = [finding.first_seen, finding.last_seen].map((time) => new Date(time).toISOString());
  const calls = { type: 'decision,model_call', from, to };
  if (destination !== null) return { ...calls, destination };
  if (tool_name === MANY) return { ...calls, key_id };
  const inRun = kind === 'retry_loop' && conversation_id ? { conversation_id } : { run_id: run_id ?? undefined };
  return { ...calls, key_id, tool_name, ...(kind !== 'rate_spike' && kind !== 'burn_spike' && inRun) };
}

export async function findCalls(scope: Scope, id: string): Promise<ResponseInputOf<typeof anomalyEndpoints.calls>> {
  const { runtime, workspaceId } = scope;
  const finding = await requireFinding(runtime.db, workspaceId, id);
  await catchUp(runtime, workspaceId);
  async function firstOf(filters: Filters): Promise<number | undefined> {
    const search = await searchOf(scope, eventFiltersSchema.parse(filters));
    return (await findSeqs(runtime.db, workspaceId, { ...search, limit: 1, oldestFirst: true }))[0];
  }
  // The finding names the first key of a rotation, and the log the one that called.
  for (const key of await keysOfLineage(runtime.db, workspaceId, finding.key_id)) {
    const filters = filtersOf(finding, key.id);
    if ((await firstOf(filters)) === undefined) continue;
    const first = finding.run_id === null ? undefined : await firstOf({ ...filters, run_id: finding.run_id });
    return { filters, first_in_run: first === undefined ? null : idAt('dec', workspaceId, first) };
  }
  return { filters: filtersOf(finding, finding.key_id), first_in_run: null };
}
