import type { Caller, Entry } from '@/lib/engine/model/entries';
import { eraseCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import { rowsWhere } from '@/lib/server/decision/ledger/sql';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { findEntries, findSeqs } from '@/lib/server/decision/projections/find-entries';
import { term } from '@/lib/server/decision/projections/terms';
import { noteAccess } from '@/lib/server/decision/note-access';
import type { Scope } from '@/lib/server/decision/scope';
import { indexArguments } from '@/lib/server/insight/argument-search/segments';
import { createPacer } from '@/lib/server/platform/jobs/pacer';

const CHUNK = 500;

/** Messages, and calls that left the user out. Another user or tenant may have a run of the same name. */
async function unnamedInRun(
  { runtime, workspaceId }: Scope,
  run: string,
  tenant: string | undefined,
): Promise<number[]> {
  const seqs: number[] = [];
  for (let after = 0; ;) {
    const search = { terms: [term('run_id', run)], after, limit: CHUNK, oldestFirst: true };
    const entries: (Entry & Partial<Caller>)[] = await findEntries(runtime.pool, workspaceId, search);
    for (const { seq, user_id, tenant_id = tenant } of entries)
      if (user_id === undefined && tenant_id === tenant) seqs.push(seq);
    if (entries.length < CHUNK) return seqs;
    after = entries.at(-1)?.seq ?? after;
  }
}

/** What names no user, but belongs to the user's runs and approvals. */
async function belongingTo(scope: Scope, entries: Entry[], seenRuns: Set<string>): Promise<number[]> {
  const { runtime, workspaceId } = scope;
  const found: number[][] = [];
  for (const entry of entries) {
    if (entry.type !== 'decision') continue;
    const { run_id, tenant_id, approval, approval_id = '' } = entry;
    const run = JSON.stringify([run_id, tenant_id]);
    if (run_id !== undefined && !seenRuns.has(run)) found.push(await unnamedInRun(scope, run_id, tenant_id));
    seenRuns.add(run);
    const steps = { terms: [term('approval_id', approval_id)], limit: 50_000 };
    if (approval) found.push(await findSeqs(runtime.pool, workspaceId, steps));
  }
  return found.flat();
}

/** The chain holds only digests of payloads, so it stays verifiable. */
export async function eraseUser(
  scope: Scope,
  { user_id, tenant_id }: { user_id: string; tenant_id?: string },
): Promise<{ erased_payloads: number }> {
  const { runtime, workspaceId } = scope;
  await noteAccess(scope, 'erase_payloads', "erased an end user's payloads", { user_id, tenant_id });
  // Live runs keep their protection: what the deleted fingerprints said is in the checkpoint.
  await runtime.ledgers.of(workspaceId).checkpoint();
  await catchUp(runtime, workspaceId);
  const terms = [term('user_id', user_id), ...(tenant_id ? [term('tenant_id', tenant_id)] : [])];
  const [pace, seenRuns, runIds] = [createPacer(), new Set<string>(), new Set<string>()];
  let erased_payloads = 0;
  for (let after = 0; ; await pace()) {
    const entries = await findEntries(runtime.pool, workspaceId, { terms, after, limit: CHUNK, oldestFirst: true });
    if (entries.length === 0) break;
    for (const entry of entries) if (entry.type === 'decision' && entry.run_id) runIds.add(entry.run_id);
    const seqs = [...entries.map(({ seq }) => seq), ...(await belongingTo(scope, entries, seenRuns))];
    const deleted = await runtime.pool.query(
      `DELETE FROM payloads WHERE ctid = ANY(ARRAY(SELECT address FROM ${rowsWhere('payloads', 'seq', 'bigint')}))`,
      [workspaceId, seqs],
    );
    erased_payloads += deleted.rowCount ?? 0;
    after = entries.at(-1)?.seq ?? after;
  }
  await eraseCarryovers(runtime, workspaceId, [...runIds]);
  await indexArguments(runtime, workspaceId, pace);
  return { erased_payloads };
}
