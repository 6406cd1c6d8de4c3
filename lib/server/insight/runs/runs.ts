import type { Page } from '@/lib/contracts/common';
import { notFound } from '@/lib/contracts/errors';
import type { RunListQuery, RunRecord } from '@/lib/contracts/runs';
import { idAt } from '@/lib/engine/model/entry-id';
import { toUsd } from '@/lib/engine/model/units';
import { seqAtTime } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { keyNames, type Reader } from '@/lib/server/insight/events/present';
import { timeBounds } from '@/lib/server/insight/events/search';
import type { Run } from '@/lib/server/platform/db/generated/client';
import { positionInCursor, toPage } from '@/lib/server/platform/paging';

/** Ids are ordered by their bytes, so every id that starts with a text sorts below the text followed by this. */
const LAST_CHARACTER = '\u{10FFFF}';

function toRun(row: Run, names: Map<string, string>): RunRecord {
  return {
    ...row,
    id: row.run_id,
    started_at: Number(row.started_at),
    last_at: Number(row.last_at),
    last_event_id: idAt('evt', row.workspace_id, Number(row.last_seq)),
    key_name: names.get(row.key_id) ?? null,
    cost_usd: toUsd(Number(row.cost_micros)),
  };
}

/** `from` and `to` choose the runs that were under way at some time between them. */
export async function listRuns(
  reader: Reader,
  { limit, cursor, search, has, from, to, ...ids }: RunListQuery,
): Promise<Page<RunRecord>> {
  const { runtime, workspaceId } = reader;
  const bounds = timeBounds({ from, to });
  const before = search ? undefined : positionInCursor(cursor);
  await catchUp(runtime, workspaceId);
  const lowest = bounds.from === undefined ? undefined : await seqAtTime(runtime.pool, workspaceId, bounds.from);
  const highest = bounds.to === undefined ? undefined : (await seqAtTime(runtime.pool, workspaceId, bounds.to + 1)) - 1;
  const rows = await runtime.db.run.findMany({
    where: {
      ...ids,
      ...(has && { [has]: { gt: 0 } }),
      workspace_id: workspaceId,
      first_seq: { lte: highest },
      last_seq: { gte: lowest, lt: before },
      run_id: search ? { gte: search, lt: search + LAST_CHARACTER, gt: cursor } : undefined,
    },
    orderBy: search ? { run_id: 'asc' } : { last_seq: 'desc' },
    take: limit + 1,
  });
  const { items, next_cursor } = toPage(rows, limit, (row) => (search ? row.run_id : String(row.last_seq)));
  const names = await keyNames(
    reader,
    items.map(({ key_id }) => key_id),
  );
  return { items: items.map((row) => toRun(row, names)), next_cursor };
}

export async function getRun(reader: Reader, runId: string): Promise<RunRecord> {
  const { runtime, workspaceId } = reader;
  await catchUp(runtime, workspaceId);
  const row = await runtime.db.run.findFirst({ where: { workspace_id: workspaceId, run_id: runId } });
  if (!row) throw notFound('run');
  return toRun(row, await keyNames(reader, [row.key_id]));
}
