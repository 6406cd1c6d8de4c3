import type { Config } from '@/lib/engine/config/config';
import { hostKeys, hostUpdates, KNOWN_HOSTS, withNovelty } from '@/lib/engine/egress/known-hosts';
import type { Entry } from '@/lib/engine/model/entries';
import { trackerUpdates } from '@/lib/engine/updates';
import { Cells } from './cells';
import type { Head } from './head';
import { seqAtTime } from './read';
import type { Queryable } from './sql';
import { withStepOutcomes } from './step-outcomes';
import { applyAll, chunksOf } from './workspace-state';

/** Sequences and budgets that have yet to see a stretch of the log. */
export interface Backlog {
  config: Config;
  trackers: Set<string>;
  after: number;
  through: number;
}

const SAVE_AFTER_CELLS = 10_000;

/** `done` says how far each tracker has already been filled. */
export async function findBacklog(
  db: Queryable,
  config: Config,
  ids: string[],
  head: Head,
  done: Map<string, number>,
): Promise<Backlog> {
  const fresh = ids.filter((id) => !done.has(id));
  const windowMs = Math.max(0, ...fresh.map((id) => config.trackers.get(id) ?? 0));
  const starts = ids.flatMap((id) => done.get(id) ?? []);
  if (fresh.length > 0) starts.push((await seqAtTime(db, config.source.workspace_id, head.at - windowMs)) - 1);
  return { config, trackers: new Set(ids), after: Math.min(head.seq, ...starts), through: head.seq };
}

/** Tells of each call whether it went somewhere new, which it did not log if no rule asked at the time. */
async function withNovelties(db: Queryable, cells: Cells, entries: Entry[], learns: boolean): Promise<Entry[]> {
  if (learns) await applyAll(db, cells, entries, hostUpdates);
  await cells.load(
    db,
    entries.flatMap((entry) => (entry.type === 'decision' ? hostKeys(entry.destinations) : [])),
  );
  return entries.map((entry) => withNovelty(cells, entry));
}

/** Folds the backlog straight into the cells table. Cells skip what they have seen, so doing it twice is harmless. */
export async function backfill(
  db: Queryable,
  { config, trackers, after, through }: Backlog,
  pace?: () => Promise<void>,
): Promise<void> {
  const { workspace_id } = config.source;
  const hasConditions = config.sequences.some(
    ({ id, steps }) => trackers.has(id) && steps.some(({ condition }) => condition),
  );
  const asksNovelty = config.sequences.some(
    ({ id, steps }) => trackers.has(id) && steps.some(({ egress }) => egress === 'new'),
  );
  let cells = new Cells(workspace_id);
  for await (const chunk of chunksOf(db, workspace_id, after, through)) {
    let entries = hasConditions
      ? await withStepOutcomes(db, config, chunk, ({ tool_name }) => config.planOf(tool_name).stepMatchers)
      : chunk;
    if (asksNovelty) entries = await withNovelties(db, cells, entries, trackers.has(KNOWN_HOSTS));
    await applyAll(db, cells, entries, (entry) =>
      trackerUpdates(config, entry).filter(({ key }) => trackers.has(key.slice(0, key.indexOf(':')))),
    );
    if (cells.size > SAVE_AFTER_CELLS) {
      await cells.save(db);
      cells = new Cells(workspace_id);
    }
    await pace?.();
  }
  await cells.save(db);
}
