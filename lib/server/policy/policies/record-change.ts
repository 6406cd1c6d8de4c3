import { inStoredOrder } from '@/lib/contracts/patch';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { query } from '@/lib/server/decision/ledger/sql';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Edit } from './edit';

interface OpenVersion {
  version: number;
  rows: number;
}

/** Whatever one transaction does to a policy, such as applying a file, is one version. */
const openVersions = new WeakMap<Tx, Map<string, OpenVersion>>();

async function openVersion({ tx, workspaceId }: Edit, policyId: string): Promise<OpenVersion> {
  const byPolicy = openVersions.get(tx) ?? new Map<string, OpenVersion>();
  openVersions.set(tx, byPolicy);
  const known = byPolicy.get(policyId);
  if (known) return known;
  const { version } = await tx.policy.update({
    where: { workspace_id_id: { workspace_id: workspaceId, id: policyId } },
    data: { version: { increment: 1 } },
  });
  const opened = { version, rows: 0 };
  byPolicy.set(policyId, opened);
  return opened;
}

/** Adds a list of changes to a policy's history, in one row, since a row each would make a large file slow to apply. */
export async function addToHistory(edit: Edit, policyId: string, changesJson: string): Promise<void> {
  const open = await openVersion(edit, policyId);
  await query(
    edit.tx,
    `INSERT INTO policy_changes (workspace_id, policy_id, version, position, change, author)
     VALUES ($1, $2, $3, $4, $5::text::json, $6)`,
    [edit.workspaceId, policyId, open.version, open.rows++, changesJson, edit.actor.email],
  );
}

export async function recordChange(edit: Edit, policyId: string, change: ConfigChange): Promise<ConfigChange> {
  await addToHistory(edit, policyId, JSON.stringify([inStoredOrder(change)]));
  return change;
}

/** A row holds a list of changes, or a single one. */
export function changesIn({ change }: { change: unknown }): ConfigChange[] {
  return [change].flat() as ConfigChange[];
}
