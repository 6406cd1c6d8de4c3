import { ApiError, invalidField } from '@/lib/contracts/errors';
import { namesWorkspace } from '@/lib/contracts/workspaces';
import { readHead } from '@/lib/server/decision/ledger/head';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import type { DeletedWorkspace } from '@/lib/server/platform/db/generated/client';
import { purgeSome } from './purge';

async function remove(tx: Tx, { workspaceId: id, actor }: Scope, typedName: string): Promise<DeletedWorkspace> {
  const head = await readHead(tx, id, true);
  const { name } = await tx.workspace.findUniqueOrThrow({ where: { id } });
  if (!namesWorkspace(typedName, name)) throw invalidField('confirm', `must be the workspace's name, "${name}"`);
  // Locked, so that deleting two at once cannot leave none. Only a member of one can create another.
  await tx.$executeRaw`SELECT 1 FROM users WHERE id = ${actor.user_id} FOR NO KEY UPDATE`;
  if ((await tx.membership.count({ where: { user_id: actor.user_id } })) < 2)
    throw new ApiError('conflict', 'This is your only workspace. Create another first, or rename this one.');

  // No replica can commit a decision without the head, and no job follows a log that has none.
  await tx.logHead.deleteMany({ where: { workspace_id: id } });
  await tx.membership.deleteMany({ where: { workspace_id: id } });
  await tx.workspace.delete({ where: { id } });
  return tx.deletedWorkspace.create({
    data: { id, name, deleted_by: actor.email, last_seq: head.seq, last_hash: head.hash },
  });
}

/** Keys, tokens, members and configuration go at once. So does a short log; a job removes the rest of a long one. */
export async function deleteWorkspace(scope: Scope, typedName: string): Promise<void> {
  const { runtime, workspaceId: workspace_id, actor } = scope;
  const { db, ledgers, logger } = runtime;
  const ledger = ledgers.of(workspace_id);
  const { last_seq, last_hash } = await ledger.exclusive(() => db.$transaction((tx) => remove(tx, scope, typedName)));
  logger.warn({ workspace_id, user_id: actor.user_id, last_seq: Number(last_seq), last_hash }, 'deleted a workspace');
  // It fails, and so drops the state that this replica holds.
  await ledger.refresh().catch(() => undefined);
  await purgeSome(runtime, workspace_id).catch((err: unknown) => logger.warn({ err }, 'left a purge to its job'));
}
