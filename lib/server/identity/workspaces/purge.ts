import pg from 'pg';
import { HOUR_MS } from '@/lib/engine/model/units';
import type { Runtime } from '@/lib/server/decision/runtime';
import { listTables } from '@/lib/server/platform/backup/catalog';
import type { Job } from '@/lib/server/platform/jobs/job';
import { createPacer } from '@/lib/server/platform/jobs/pacer';

const CHUNK = 5000;
/** Work that was under way on some replica may still write a row, such as a checkpoint's. */
const STRAGGLERS_MS = HOUR_MS;

/** Deletes a chunk of a workspace's rows from every table that has any. True if there may be more. */
export async function purgeSome({ pool }: Runtime, workspaceId: string): Promise<boolean> {
  const tables = (await listTables(pool)).filter(({ columns }) => columns.some(({ name }) => name === 'workspace_id'));
  let mayBeMore = false;
  for (const table of tables.reverse().map(({ name }) => pg.escapeIdentifier(name))) {
    const some = `SELECT ctid FROM ${table} WHERE workspace_id = $1 LIMIT ${CHUNK}`;
    const { rowCount } = await pool.query(
      `DELETE FROM ${table} WHERE workspace_id = $1 AND ctid = ANY(ARRAY(${some}))`,
      [workspaceId],
    );
    mayBeMore ||= rowCount === CHUNK;
  }
  return mayBeMore;
}

export const purgeWorkspacesJob: Job<Runtime> = {
  name: 'purge-workspaces',
  everyMs: HOUR_MS / 12,
  async run(runtime, signal) {
    const { deletedWorkspace } = runtime.db;
    const rest = createPacer();
    for (const { id, deleted_at } of await deletedWorkspace.findMany({ where: { purged: false } })) {
      const isLast = Date.now() - deleted_at.getTime() > STRAGGLERS_MS;
      while (await purgeSome(runtime, id)) await rest().then(() => signal.throwIfAborted());
      if (isLast) await deletedWorkspace.update({ where: { id }, data: { purged: true } });
    }
  },
};
