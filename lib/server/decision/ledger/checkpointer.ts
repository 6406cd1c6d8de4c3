import type pg from 'pg';
import type { Logger } from '@/lib/server/platform/logger';
import { query, rowsWhere } from './sql';
import type { WorkspaceState } from './workspace-state';

/** A restart replays at most about this much. */
const DUE_AFTER = { entries: 100_000, chars: 64_000_000, cells: 30_000 };
/** This far past due, decisions wait for the checkpoint, so that memory stays bounded. */
const OVERDUE = 3;

const MARK_FOLDED = 'UPDATE log_heads SET folded_seq = $2 WHERE workspace_id = $1 AND folded_seq < $2';
const DELETE_FINGERPRINTS = `DELETE FROM payloads
  WHERE ctid = ANY(ARRAY(SELECT address FROM ${rowsWhere('payloads', 'seq', 'bigint')} WHERE kind = 'fingerprints'))`;

interface Pass {
  current: WorkspaceState;
  /** The head when it began. Cells saved later may be ahead of it, which a replay allows for. */
  seq: number;
  keys: string[];
  bulky: number[];
  requests: (() => void)[];
}

function fullness({ unsaved, cells }: WorkspaceState): number {
  return Math.max(
    unsaved.entries / DUE_AFTER.entries,
    unsaved.chars / DUE_AFTER.chars,
    cells.dirtyCount / DUE_AFTER.cells,
  );
}

/** Saves a ledger's state a little at a time, beside its decisions. */
export class Checkpointer {
  /** Settles to whether the write succeeded. */
  private writing: Promise<boolean> | undefined;
  private pass: Pass | undefined;
  private requests: (() => void)[] = [];

  constructor(
    private readonly workspaceId: string,
    private readonly shared: { pool: pg.Pool; logger: Logger },
    private readonly wake: () => void,
  ) {}

  get isBusy(): boolean {
    return this.pass !== undefined;
  }

  /** Resolves when everything committed by now is saved, or the attempt has failed. */
  request(): Promise<void> {
    return new Promise((resolve) => {
      this.requests.push(resolve);
      this.wake();
    });
  }

  /** Call it only between batches, when the state holds nothing uncommitted. */
  async step(current: WorkspaceState | undefined): Promise<void> {
    if (!this.writing) this.writeNext(current);
    // One batch can change more cells than one write saves, so it may take several to get back under the bound.
    while (current && fullness(current) >= OVERDUE && (await this.writing)) this.writeNext(current);
  }

  private writeNext(current: WorkspaceState | undefined): void {
    if (this.pass && this.pass.current !== current) this.finish();
    if (!this.pass && current?.unsaved.entries && (this.requests.length > 0 || fullness(current) >= 1)) {
      this.pass = {
        current,
        seq: current.head.seq,
        keys: current.cells.dirtyKeys(),
        bulky: current.unsaved.bulky ?? [],
        requests: this.requests.splice(0),
      };
      current.unsaved = { entries: 0, chars: 0 };
    }
    if (this.pass) this.writing = this.write(this.pass);
    else for (const resolve of this.requests.splice(0)) resolve();
  }

  private async write({ current, seq, keys, bulky }: Pass): Promise<boolean> {
    const { pool, logger } = this.shared;
    let saved = true;
    try {
      await current.cells.saveSome(pool, keys);
      if (keys.length === 0) {
        await query(pool, MARK_FOLDED, [this.workspaceId, seq]);
        // Only now, so that a replica that misses them finds a checkpoint that holds them.
        if (bulky.length > 0) await query(pool, DELETE_FINGERPRINTS, [this.workspaceId, bulky]);
        this.finish();
      }
    } catch (err) {
      logger.warn({ err }, 'could not save a checkpoint');
      current.unsaved.entries += 1;
      saved = false;
      this.finish();
    }
    this.writing = undefined;
    if (this.pass || this.requests.length > 0) this.wake();
    return saved;
  }

  private finish(): void {
    for (const resolve of this.pass?.requests ?? []) resolve();
    this.pass = undefined;
  }
}
