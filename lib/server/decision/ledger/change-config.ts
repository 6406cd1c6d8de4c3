import { compileConfig } from '@/lib/engine/config/config';
import type { Author, ConfigChange, ConfigEntry } from '@/lib/engine/model/entries';
import type { CompiledRule } from '@/lib/engine/rules/compile-rule';
import type { Tx } from '@/lib/server/platform/db/client';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { placed } from './append';
import { backfill, type Backlog, findBacklog } from './backfill';
import { Batch } from './batch';
import { loadConfig } from './compile-in-slices';
import { createOrLockHead, type Head } from './head';
import type { LogAccess } from './ledgers';
import { loadConfigSource } from './load-config';
import { query } from './sql';

export interface Change<Result> {
  result: Result;
  changes: ConfigChange[];
  /** All that the workspace now has enabled, from work that has compiled them beforehand. */
  rules?: CompiledRule[];
}

/** Decisions wait while a change is saved, so only this many entries are backfilled under the lock. */
const LOCKED_BACKFILL = 5000;
/** A log that grows faster than it can be read is finished under the lock after all. */
const MAX_ROUNDS = 5;

class BacklogTooLong extends Error {
  constructor(readonly backlog: Backlog) {
    super('The backlog has to be folded outside the lock.');
  }
}

/** Brings new sequences and budgets up to the head, and notes since when each matcher's outcome is logged. */
async function adopt(
  tx: Tx,
  workspaceId: string,
  head: Head,
  { changes, rules }: Change<unknown>,
  done: Map<string, number>,
  mayDefer: boolean,
): Promise<void> {
  const config = compileConfig(
    await loadConfigSource(
      tx,
      workspaceId,
      rules?.map(({ rule }) => rule),
    ),
    rules,
  );
  const stored = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId }, select: { matchers: true } });
  const since = stored.matchers as Record<string, number>;
  const added = [...config.trackers.keys()].filter((id) => !(id in since));
  const backlog = await findBacklog(tx, config, added, head, done);
  if (mayDefer && backlog.through - backlog.after > LOCKED_BACKFILL) throw new BacklogTooLong(backlog);
  await backfill(tx, backlog);

  const ids = [
    ...config.trackers.keys(),
    ...config.stepMatchers.keys(),
    ...config.rules.flatMap(({ matcher }) => matcher?.id ?? []),
  ];
  await query(
    tx,
    'UPDATE workspaces SET matchers = $2::text::jsonb, registry_version = registry_version + $3 WHERE id = $1',
    [
      workspaceId,
      JSON.stringify(Object.fromEntries(ids.map((id) => [id, since[id] ?? head.seq]))),
      Number(changes.some(({ resource }) => resource === 'tool')),
    ],
  );
}

/**
 * The one way to change a workspace's configuration: the change and its log entries commit together, under the head's
 * lock, so every replica applies it from its next call. `work` may run more than once and must use only its `tx`.
 */
export async function changeConfig<Result>(
  { runtime, workspaceId, actor }: { runtime: LogAccess; workspaceId: string; actor: Author },
  work: (tx: Tx) => Promise<Change<Result>>,
): Promise<Result> {
  const { db, pool, ledgers, sequencer } = runtime;
  const author: Author = { user_id: actor.user_id, email: actor.email, token_id: actor.token_id };
  const done = new Map<string, number>();

  async function attempt(tx: Tx, mayDefer: boolean): Promise<{ result: Result; batch: Batch }> {
    const head = await createOrLockHead(tx, workspaceId);
    const change = await work(tx);
    const { result, changes } = change;
    const batch = new Batch(workspaceId, head, ledgers.now(workspaceId));
    if (changes.length === 0) return { result, batch };
    await adopt(tx, workspaceId, batch.head, change, done, mayDefer);
    for (const logged of changes)
      batch.add(placed<ConfigEntry>({ type: 'config', actor: author, ...logged }, batch.head.seq + 1, batch.head.at));
    if (!(await batch.commit(tx))) throw new Error('The log moved while its head was locked.');
    return { result, batch };
  }

  // Only the serving thread has the rules compiled already, and doing it under the lock would keep decisions waiting.
  if (sequencer) await loadConfig(pool, workspaceId);
  for (let round = 1; ; round++) {
    try {
      const save = (): ReturnType<typeof attempt> => db.$transaction((tx) => attempt(tx, round < MAX_ROUNDS));
      const { result, batch } = await (sequencer?.exclusive(workspaceId, save) ??
        ledgers.of(workspaceId).exclusive(save));
      await (sequencer ?? ledgers).announce(workspaceId, batch.entries);
      return result;
    } catch (error) {
      if (!(error instanceof BacklogTooLong)) throw error;
      await backfill(pool, error.backlog, round === 1 ? createPacer() : undefined);
      for (const id of error.backlog.trackers) done.set(id, error.backlog.through);
    }
  }
}
