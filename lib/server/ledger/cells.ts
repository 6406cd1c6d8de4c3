import type { Effect, State } from '@/lib/engine/state';
import { lines, query, type Queryable } from './sql';

interface Cell {
  /** Undefined records that the database has none. */
  value: unknown;
  /** The last entry that changed it. */
  seq: number;
  expires_at: number | undefined;
  /** Rough bytes in memory. */
  weight: number;
  used: boolean;
  /** The `seq` that the database is known to have. */
  saved: number;
}

/** Thrown by a read of a cell that is not in memory. It is no Error, since a stack trace would cost more than the read. */
export class Miss {
  constructor(readonly keys: string[]) {}
}

const EMPTY_WEIGHT = 200;
const SAVE_CHUNK_CHARS = 2_000_000;
const SAVE_CHUNK_CELLS = 2000;

/** A provenance memory keeps an index several times the size of its text. */
function weightOf(key: string, chars: number): number {
  return EMPTY_WEIGHT + key.length + chars * (key.startsWith('m:') ? 8 : 3);
}

/** A workspace's state: a cache over the cells table that holds on to whatever has not been saved. */
export class Cells implements State {
  weight = 0;
  private readonly cells = new Map<string, Cell>();
  private dirty = new Set<string>();

  constructor(private readonly workspaceId: string) {}

  get size(): number {
    return this.cells.size;
  }

  get dirtyCount(): number {
    return this.dirty.size;
  }

  get<Value>(key: string): Value | undefined {
    const cell = this.cells.get(key);
    if (!cell) throw new Miss([key]);
    cell.used = true;
    return cell.value as Value | undefined;
  }

  missing(keys: readonly string[]): string[] {
    return keys.filter((key) => !this.cells.has(key));
  }

  /** One read for all that are missing. */
  async load(db: Queryable, keys: readonly string[]): Promise<void> {
    for (let wanted = this.missing(keys); wanted.length > 0; wanted = this.missing(keys)) {
      const rows = await query<{ key: string; seq: string; value: string; expires_at: string | null }>(
        db,
        'SELECT key, seq, value, expires_at FROM cells WHERE workspace_id = $1 AND key = ANY($2::text[])',
        [this.workspaceId, [...new Set(wanted)]],
      );
      for (const { key, seq, value, expires_at } of rows)
        this.admit(
          key,
          JSON.parse(value),
          Number(seq),
          expires_at === null ? undefined : Number(expires_at),
          value.length,
        );
      for (const key of wanted) this.admit(key, undefined, 0, undefined, 0);
    }
  }

  private admit(key: string, value: unknown, seq: number, expires_at: number | undefined, chars: number): void {
    if (this.cells.has(key)) return;
    const weight = weightOf(key, chars);
    this.cells.set(key, { value, seq, expires_at, weight, used: true, saved: seq });
    this.weight += weight;
  }

  /** All or nothing. A cell that has seen the entry skips it, so replaying from any earlier point is safe. */
  apply(effects: readonly Effect[], seq: number): void {
    const cells = effects.map(({ key }) => this.cells.get(key));
    if (cells.includes(undefined)) throw new Miss(effects.map(({ key }) => key));
    effects.forEach(({ key, expires_at, change }, index) => {
      const cell = cells[index] as Cell;
      const value = cell.seq < seq ? change(cell.value as never) : undefined;
      if (value === undefined) return;
      cell.value = value;
      cell.seq = seq;
      cell.used = true;
      if (expires_at !== null) cell.expires_at = expires_at;
      this.dirty.add(key);
    });
  }

  /** Takes its copy before it first waits, so the state may move on while it is being written. */
  async save(db: Queryable): Promise<void> {
    const dirty = this.dirty;
    this.dirty = new Set();
    // Replicas save in one order, so that they cannot deadlock.
    const copies = [...dirty].sort().map((key) => {
      const cell = this.cells.get(key) as Cell;
      const json = JSON.stringify(cell.value);
      this.weight += weightOf(key, json.length) - cell.weight;
      cell.weight = weightOf(key, json.length);
      return { key, cell, json, seq: cell.seq, expiry: cell.expires_at ?? '-' };
    });
    try {
      for (let from = 0, to = 0; from < copies.length; from = to) {
        for (let chars = 0; to < copies.length && to - from < SAVE_CHUNK_CELLS && chars < SAVE_CHUNK_CHARS; to++)
          chars += copies[to]?.json.length ?? 0;
        const chunk = copies.slice(from, to);
        await query(
          db,
          `INSERT INTO cells (workspace_id, key, seq, value, expires_at)
           SELECT $1, key, seq::bigint, value, nullif(expiry, '-')::bigint
           FROM unnest($2::text[], string_to_array($3, E'\\n'), string_to_array($4, E'\\n'), string_to_array($5, E'\\n'))
             AS cell(key, seq, value, expiry)
           ON CONFLICT (workspace_id, key) DO UPDATE
             SET seq = excluded.seq, value = excluded.value, expires_at = excluded.expires_at WHERE cells.seq < excluded.seq`,
          [
            this.workspaceId,
            chunk.map(({ key }) => key),
            lines(chunk.map(({ seq }) => seq)),
            lines(chunk.map(({ json }) => json)),
            lines(chunk.map(({ expiry }) => expiry)),
          ],
        );
      }
    } catch (error) {
      for (const key of dirty) if (this.cells.has(key)) this.dirty.add(key);
      throw error;
    }
    for (const { cell, seq } of copies) cell.saved = seq;
  }

  forget(prefix: string): void {
    for (const [key, cell] of this.cells) {
      if (!key.startsWith(prefix)) continue;
      this.cells.delete(key);
      this.dirty.delete(key);
      this.weight -= cell.weight;
    }
  }

  /** Drops the saved cells that have not been used since the last time. */
  trim(): void {
    for (const [key, cell] of this.cells) {
      if (!cell.used && cell.saved === cell.seq) {
        this.cells.delete(key);
        this.weight -= cell.weight;
      }
      cell.used = false;
    }
  }
}
