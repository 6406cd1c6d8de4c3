import type pg from 'pg';
import type { Entry } from '@/lib/engine/model/entries';
import type { Db } from '@/lib/server/platform/db/client';
import type { Logger } from '@/lib/server/platform/logger';
import type { Shelf } from './cells';
import { Ledger, type Surroundings } from './ledger';
import type { Sequencer } from './sequencer';

/** The part of the runtime that writing and following a log depend on. */
export interface LogAccess {
  db: Db;
  pool: pg.Pool;
  ledgers: Ledgers;
  sequencer?: Sequencer;
}

export type LogListener = (workspaceId: string, entries: readonly Entry[]) => void;

const UPKEEP_MS = 1000;
const CHECKPOINT_MS = 5000;
const UNLOAD_AFTER_MS = 10 * 60_000;
/** Rough bytes of state that all workspaces together keep cached. */
const CACHE_WEIGHTS: Record<Shelf, number> = { memories: 32 * 1024 * 1024, others: 10 * 1024 * 1024 };
const SHELVES = Object.keys(CACHE_WEIGHTS) as Shelf[];
/** A full shelf is trimmed to this share, so that it is not walked again at once. */
const TRIMMED_SHARE = 0.75;
/** Unused cells leave memory long before retention can delete them, since a cached one counts on its stored pages. */
const DROP_UNUSED_MS = 3_600_000;

/** The ledgers of a process, and the memory that they share. */
export class Ledgers {
  /** Lets the demo play a workspace's past. */
  readonly clocks = new Map<string, () => number>();
  /** Set when the database fails a commit. Readiness clears it once the log takes writes again. */
  commitFailed = false;
  private readonly ledgers = new Map<string, Ledger>();
  private readonly listeners = new Set<LogListener>();
  private readonly shared: Surroundings;
  private readonly timers: NodeJS.Timeout[];

  constructor({ pool, logger }: { pool: pg.Pool; logger: Logger }) {
    this.shared = {
      pool,
      logger,
      queued: { tasks: 0, chars: 0 },
      now: (workspaceId) => this.now(workspaceId),
      failed: () => (this.commitFailed = true),
      committed: (workspaceId, entries) => this.announce(workspaceId, entries),
    };
    this.timers = [
      setInterval(() => this.freeMemory(), UPKEEP_MS).unref(),
      setInterval(() => void this.checkpoint(), CHECKPOINT_MS).unref(),
      setInterval(() => SHELVES.forEach((shelf) => this.trim(shelf, 0)), DROP_UNUSED_MS).unref(),
    ];
  }

  of(workspaceId: string): Ledger {
    let ledger = this.ledgers.get(workspaceId);
    if (!ledger) this.ledgers.set(workspaceId, (ledger = new Ledger(workspaceId, this.shared)));
    return ledger;
  }

  now(workspaceId: string): number {
    return Math.floor(this.clocks.get(workspaceId)?.() ?? Date.now());
  }

  /** Hears the entries that this process commits. The returned function stops it. */
  observe(listener: LogListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announce(workspaceId: string, entries: readonly Entry[]): void {
    for (const listener of this.listeners) {
      try {
        listener(workspaceId, entries);
      } catch (err) {
        this.shared.logger.error({ err }, 'a log listener failed');
      }
    }
  }

  /** Finishes what is waiting and saves the state, so that the next start has nothing to replay. */
  async close(): Promise<void> {
    this.timers.forEach(clearInterval);
    await this.checkpoint();
  }

  private async checkpoint(): Promise<void> {
    await Promise.all([...this.ledgers.values()].map((ledger) => ledger.checkpoint()));
  }

  private freeMemory(): void {
    const ledgers = [...this.ledgers.values()];
    for (const ledger of ledgers) if (Date.now() - ledger.lastUsed > UNLOAD_AFTER_MS) ledger.unload();
    for (const shelf of SHELVES) {
      const fullness = ledgers.reduce((sum, ledger) => sum + ledger.weightOf(shelf), 0) / CACHE_WEIGHTS[shelf];
      if (fullness > 1) this.trim(shelf, TRIMMED_SHARE / fullness);
    }
  }

  private trim(shelf: Shelf, share: number): void {
    for (const ledger of this.ledgers.values()) ledger.trim(shelf, share);
  }
}
