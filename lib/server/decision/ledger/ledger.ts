import type pg from 'pg';
import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Config } from '@/lib/engine/config/config';
import type { Entry } from '@/lib/engine/model/entries';
import { isDatabaseUnavailable } from '@/lib/server/platform/db/errors';
import { inTransaction } from '@/lib/server/platform/db/transaction';
import { databaseAway } from '@/lib/server/platform/http/to-api-error';
import type { Logger } from '@/lib/server/platform/logger';
import type { Batch } from './batch';
import type { Shelf } from './cells';
import { Checkpointer } from './checkpointer';
import { readHead } from './head';
import { RecentEntries } from './recent-entries';
import { runBatch } from './run-batch';
import type { Queryable } from './sql';
import type { Task, Waiting } from './task';
import { WorkspaceState } from './workspace-state';

/** What a ledger shares with the others of its process. */
export interface Surroundings {
  pool: pg.Pool;
  logger: Logger;
  queued: { tasks: number; chars: number };
  now(workspaceId: string): number;
  failed(): void;
  committed(workspaceId: string, entries: readonly Entry[]): void;
}

const MAX_BATCH = { tasks: 400, chars: 8_000_000 };
const UNSPLIT_TASKS = 24;
/** After losing a race to another replica, lock the head first for this long. */
const CONTENDED_MS = 10_000;

/** One workspace's ordered stream: tasks that arrive together are run in order and committed together. */
export class Ledger {
  /** As JSON, which costs the garbage collector far less to keep than objects do. */
  readonly recent = new RecentEntries<string>({ ms: 3000, chars: 6_000_000 });
  lastUsed = Date.now();
  private current: WorkspaceState | undefined;
  private queue: Waiting[] = [];
  private queuedChars = 0;
  private readonly exclusives: (() => Promise<void>)[] = [];
  private running: Promise<void> | undefined;
  private isWoken = false;
  private readonly checkpointer: Checkpointer;
  /** The log is known to be ahead of `current`. */
  private behind = false;
  private contendedUntil = 0;
  private cache: { config: Config | undefined; values: Map<string, Promise<unknown>> } = {
    config: undefined,
    values: new Map(),
  };

  constructor(
    readonly workspaceId: string,
    private readonly shared: Surroundings,
  ) {
    this.checkpointer = new Checkpointer(workspaceId, shared, () => this.wake());
  }

  /** As last seen. Another replica may have changed it since, which the next commit finds out. */
  get config(): Config | undefined {
    return this.behind ? undefined : this.current?.config;
  }

  weightOf(shelf: Shelf): number {
    return this.current?.cells.weights[shelf] ?? 0;
  }

  /** Throws the 429 or 503 of a full queue. A request of several tasks asks first, so that it gets in whole or not at all. */
  assertRoom(tasks: number, chars: number): void {
    const { queued } = this.shared;
    if (this.queue.length + tasks > LIMITS.workspaceQueue || this.queuedChars + chars > LIMITS.workspaceQueueChars)
      throw new ApiError(
        'rate_limited',
        'Too many calls of this workspace are waiting. Nothing was decided; try again shortly.',
      );
    // A workspace with little waiting is let in even then, so that noisy ones cannot shut it out.
    const isQuiet =
      this.queue.length + tasks <= LIMITS.batchCalls && this.queuedChars + chars <= LIMITS.resultBodyBytes;
    if (!isQuiet && (queued.tasks + tasks > LIMITS.serverQueue || queued.chars + chars > LIMITS.serverQueueChars))
      throw new ApiError('unavailable', 'Sluice is overloaded. Nothing was decided; try again shortly.');
  }

  submit<Result>(task: Task<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const { queued } = this.shared;
      const chars = task.chars ?? 0;
      this.assertRoom(1, chars);
      queued.tasks += 1;
      queued.chars += chars;
      this.queuedChars += chars;
      this.queue.push({ task, resolve, reject, result: undefined, error: undefined });
      this.wake();
    });
  }

  /** The configuration as of now, on every replica. */
  refresh(): Promise<Config> {
    return this.submit({ run: ({ config }) => config });
  }

  /** For work that appends to the log by itself: it runs between two batches. */
  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.exclusives.push(() =>
        work()
          .finally(() => (this.behind = true))
          .then(resolve, reject),
      );
      this.wake();
    });
  }

  /** Remembers something derived from the workspace's configuration, until that changes. */
  cached<Value>(name: string, load: () => Promise<Value>): Promise<Value> {
    const { config } = this;
    if (!config) return load();
    if (this.cache.config !== config) this.cache = { config, values: new Map() };
    const { values } = this.cache;
    let value = values.get(name) as Promise<Value> | undefined;
    if (!value) {
      values.set(name, (value = load()));
      value.catch(() => values.delete(name));
    }
    return value;
  }

  /** Saves the state as it will be when what now waits has been committed. */
  async checkpoint(): Promise<void> {
    this.recent.trim();
    if (this.running) await this.submit({ run: () => undefined }).catch(() => undefined);
    if (this.current?.unsaved.entries || this.checkpointer.isBusy) await this.checkpointer.request();
  }

  trim(shelf: Shelf, share: number): void {
    this.current?.cells.trim(shelf, share);
  }

  /** Frees the memory of an idle workspace. */
  unload(): void {
    if (this.running || this.checkpointer.isBusy || this.current?.unsaved.entries) return;
    this.current = undefined;
    this.cache = { config: undefined, values: new Map() };
  }

  private wake(): void {
    // Waiting for the end of this turn of the event loop lets every request that has already arrived join in.
    this.isWoken = true;
    this.running ??= new Promise(setImmediate).then(() => this.work());
  }

  private async work(): Promise<void> {
    let answered: Waiting[] = [];
    do {
      this.isWoken = false;
      const exclusive = this.exclusives.shift();
      if (exclusive) {
        settle(answered.splice(0));
        await exclusive();
      }
      await this.checkpointer.step(this.current);
      const tasks = this.take(answered.length);
      const committing = tasks.length > 0 ? this.commit(tasks) : undefined;
      // The next commit goes out first, so that the database works while these answers are written.
      if (answered.length > 0) setImmediate(settle, answered);
      await committing;
      answered = tasks;
    } while (this.queue.length > 0 || this.exclusives.length > 0 || this.isWoken);
    this.running = undefined;
    settle(answered);
  }

  /** Callers that all share one commit leave nothing to do while it is written, so a crowd is split into two that alternate. */
  private take(justAnswered: number): Waiting[] {
    const share = Math.max(UNSPLIT_TASKS, Math.ceil((this.queue.length + justAnswered) * 0.55));
    let [count, chars] = [0, 0];
    while (count < Math.min(this.queue.length, share, MAX_BATCH.tasks) && chars < MAX_BATCH.chars)
      chars += this.queue[count++]?.task.chars ?? 0;
    this.shared.queued.tasks -= count;
    this.shared.queued.chars -= chars;
    this.queuedChars -= chars;
    return this.queue.splice(0, count);
  }

  /** Never rejects: each task is left with its result or its error. */
  private async commit(tasks: Waiting[]): Promise<void> {
    const { pool, logger } = this.shared;
    this.lastUsed = Date.now();
    try {
      let batch = this.lastUsed < this.contendedUntil ? undefined : await this.attempt(pool, tasks, false);
      if (!batch && this.lastUsed >= this.contendedUntil) this.contendedUntil = this.lastUsed + CONTENDED_MS;
      batch ??= await inTransaction(pool, (client) => this.attempt(client, tasks, true));
      if (!batch) throw new Error('The log moved while its head was locked.');
      if (batch.entries.length === 0) return;
      this.recent.add(batch.head.seq - batch.bodies.length + 1, batch.bodies, batch.chars);
      this.shared.committed(this.workspaceId, batch.entries);
    } catch (err) {
      // Whether it was written is unknown, so the state is read again before anything else is decided.
      this.current = undefined;
      if (!(err instanceof ApiError)) logger[isDatabaseUnavailable(err) ? 'warn' : 'error']({ err }, 'a commit failed');
      if (isDatabaseUnavailable(err)) this.shared.failed();
      const failure = err instanceof ApiError ? err : databaseAway();
      for (const waiting of tasks) waiting.error = failure;
    }
  }

  /** Undefined when another writer moved the head first. */
  private async attempt(db: Queryable, tasks: Waiting[], lock: boolean): Promise<Batch | undefined> {
    const { workspaceId } = this;
    if (lock || this.behind || !this.current) {
      const [known, head] = [this.current, await readHead(db, workspaceId, lock)];
      if (lock && known && head.seq !== known.head.seq && !this.behind)
        this.contendedUntil = this.lastUsed + CONTENDED_MS;
      this.current = await (known ? known.advance(db, head) : WorkspaceState.load(db, workspaceId, head));
      this.behind = false;
    }
    const { current } = this;
    const batch = await runBatch(db, workspaceId, current, tasks, this.shared.now(workspaceId));
    if (!(await batch.commit(db))) {
      if (batch.entries.length > 0) this.current = undefined;
      return undefined;
    }
    if (batch.entries.length > 0) current.head = batch.head;
    current.unsaved.entries += batch.entries.length;
    current.unsaved.chars += batch.chars;
    current.cells.spareReads(this.shared.pool);
    return batch;
  }
}

function settle(tasks: Waiting[]): void {
  for (const { result, error, resolve, reject } of tasks) {
    if (error === undefined) resolve(result);
    else reject(error);
  }
}
