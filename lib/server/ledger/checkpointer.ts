import type pg from 'pg';
import type { Logger } from '../logger';
import type { Fold } from './fold';
import { query } from './sql';

/** A restart replays at most about this much. */
const DUE_AFTER = { entries: 100_000, chars: 64_000_000, cells: 30_000 };
/** This far past due, decisions wait for the checkpoint, so that memory stays bounded. */
const OVERDUE = 3;

interface Pass {
  fold: Fold;
  /** The head when it began. Cells saved later may be ahead of it, which a replay allows for. */
  seq: number;
  keys: string[];
  requests: (() => void)[];
}

function fullness({ unsaved, cells }: Fold): number {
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
  async step(fold: Fold | undefined): Promise<void> {
    if (!this.writing) this.writeNext(fold);
    // One batch can change more cells than one write saves, so it may take several to get back under the bound.
    while (fold && fullness(fold) >= OVERDUE && (await this.writing)) this.writeNext(fold);
  }

  private writeNext(fold: Fold | undefined): void {
    if (this.pass && this.pass.fold !== fold) this.finish();
    if (!this.pass && fold?.unsaved.entries && (this.requests.length > 0 || fullness(fold) >= 1)) {
      this.pass = { fold, seq: fold.head.seq, keys: fold.cells.dirtyKeys(), requests: this.requests.splice(0) };
      fold.unsaved = { entries: 0, chars: 0 };
    }
    if (this.pass) this.writing = this.write(this.pass);
    else for (const resolve of this.requests.splice(0)) resolve();
  }

  private async write({ fold, seq, keys }: Pass): Promise<boolean> {
    const { pool, logger } = this.shared;
    let saved = true;
    try {
      await fold.cells.saveSome(pool, keys);
      if (keys.length === 0) {
        await query(pool, 'UPDATE log_heads SET folded_seq = $2 WHERE workspace_id = $1 AND folded_seq < $2', [
          this.workspaceId,
          seq,
        ]);
        this.finish();
      }
    } catch (err) {
      logger.warn({ err }, 'could not save a checkpoint');
      fold.unsaved.entries += 1;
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
