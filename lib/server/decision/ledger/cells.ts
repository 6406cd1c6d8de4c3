import type { Update, State } from '@/lib/engine/model/state';
import { bytesOf, type MemoryHead, type RunMemory, storeMemory } from '@/lib/engine/provenance';
import { isMemoryKey, openMemories, type Page, withPages } from './memory-pages';
import { lines, query, type Queryable, rowsWhere } from './sql';
import { StoredKeys } from './stored-keys';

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

/** The record, its place in the table and the pieces of its key. */
const EMPTY_WEIGHT = 400;
const SAVE_CHUNK_CHARS = 500_000;
const SAVE_CHUNK_CELLS = 1000;
/** A workspace with fewer reads than this has no need of a filter. */
const READS_BEFORE_FILTER = 100;

/** Replicas write in one order, so that they cannot deadlock. */
const SAVE = `
  INSERT INTO cells (workspace_id, key, seq, value, expires_at)
  SELECT $1, key, seq::bigint, value, nullif(expiry, '-')::bigint
  FROM ROWS FROM (json_array_elements_text($2::text::json), unnest(string_to_array($3, E'\\n')),
    unnest(string_to_array($4, E'\\n')), unnest(string_to_array($5, E'\\n'))) AS cell(key, seq, value, expiry)
  ORDER BY key COLLATE "C"
  ON CONFLICT (workspace_id, key) DO UPDATE
    SET seq = excluded.seq, value = excluded.value, expires_at = excluded.expires_at WHERE cells.seq < excluded.seq`;

function weightOf(key: string, value: unknown, chars: number): number {
  return EMPTY_WEIGHT + key.length + chars * 3 + (value && isMemoryKey(key) ? bytesOf(value as RunMemory) : 0);
}

/** Memories are costly to read again, so they do not share their room with the many small cells. */
export type Shelf = 'memories' | 'others';

const shelfOf = (key: string): Shelf => (isMemoryKey(key) ? 'memories' : 'others');

/** A workspace's state: a cache over the cells table that holds on to whatever has not been saved. */
export class Cells implements State {
  readonly weights: Record<Shelf, number> = { memories: 0, others: 0 };
  private readonly cells = new Map<string, Cell>();
  private readonly dirty = new Set<string>();
  private stored: StoredKeys | undefined;
  private reads = 0;

  constructor(private readonly workspaceId: string) {}

  get size(): number {
    return this.cells.size;
  }

  get dirtyCount(): number {
    return this.dirty.size;
  }

  get<Value>(key: string): Value | undefined {
    const cell = this.cells.get(key);
    if (cell) cell.used = true;
    else if (!this.stored?.lacks(key)) throw new Miss([key]);
    return cell?.value as Value | undefined;
  }

  changedAt(key: string): number {
    return this.get(key) === undefined ? 0 : (this.cells.get(key)?.seq ?? 0);
  }

  private missing(keys: readonly string[]): string[] {
    return keys.filter((key) => !this.cells.has(key) && !this.stored?.lacks(key));
  }

  dirtyKeys(): string[] {
    return [...this.dirty];
  }

  /** Builds the filter of stored keys in the background, once it would pay. A failure only leaves the reads as they were. */
  spareReads(db: Queryable): void {
    if (this.stored ? !this.stored.isFull : this.reads < READS_BEFORE_FILTER) return;
    const stored = (this.stored = new StoredKeys());
    stored.build(db, this.workspaceId).catch(() => this.stored === stored && this.dropFilter());
  }

  private dropFilter(): void {
    [this.stored, this.reads] = [undefined, 0];
  }

  /** One read for all that are missing. */
  async load(db: Queryable, keys: readonly string[]): Promise<void> {
    for (let wanted = this.missing(keys); wanted.length > 0; wanted = this.missing(keys)) {
      this.reads += 1;
      const rows = await query<{ key: string; seq: string; value: string; expires_at: string | null }>(
        db,
        `SELECT key, seq, value, expires_at FROM ${rowsWhere('cells', 'key', 'text')}`,
        [this.workspaceId, wanted],
      );
      const heads = rows.filter(({ key }) => isMemoryKey(key));
      const memories = await openMemories(
        db,
        this.workspaceId,
        new Map(heads.map(({ key, value }) => [key, JSON.parse(value) as MemoryHead])),
      );
      for (const { key, seq, value, expires_at } of rows)
        this.admit(
          key,
          memories.get(key) ?? JSON.parse(value),
          Number(seq),
          expires_at === null ? undefined : Number(expires_at),
          value.length,
        );
      for (const key of wanted) this.admit(key, undefined, 0, undefined, 0);
    }
  }

  private admit(key: string, value: unknown, seq: number, expires_at: number | undefined, chars: number): Cell {
    let cell = this.cells.get(key);
    if (cell) return cell;
    this.cells.set(
      key,
      (cell = { value, seq, expires_at, weight: weightOf(key, value, chars), used: true, saved: seq }),
    );
    this.weights[shelfOf(key)] += cell.weight;
    return cell;
  }

  /** All or nothing. A cell that has seen the entry skips it, so replaying from any earlier point is safe. */
  apply(updates: readonly Update[], seq: number): void {
    const cells = updates.map(({ key }) => {
      const cell = this.cells.get(key);
      if (!cell && !this.stored?.lacks(key)) throw new Miss(updates.map((update) => update.key));
      return cell;
    });
    for (let index = 0; index < updates.length; index++) {
      const [{ key, expires_at, change }, known] = [updates[index] as Update, cells[index]];
      const value = (known?.seq ?? 0) < seq ? change(known?.value as never) : undefined;
      if (value === undefined) continue;
      const cell = known ?? this.admit(key, undefined, 0, undefined, 0);
      cell.value = value;
      cell.seq = seq;
      cell.used = true;
      if (expires_at !== null) cell.expires_at = expires_at;
      this.dirty.add(key);
    }
  }

  /** Saves some of the keys and takes them off the list. It copies them before it first waits. */
  async saveSome(db: Queryable, keys: string[]): Promise<void> {
    const copies: { key: string; cell: Cell; json: string; seq: number; onStored?(): void }[] = [];
    const pages: Page[] = [];
    for (let chars = 0; keys.length > 0 && copies.length < SAVE_CHUNK_CELLS && chars < SAVE_CHUNK_CHARS;) {
      const key = keys.pop() as string;
      const cell = this.cells.get(key);
      if (!cell || !this.dirty.delete(key)) continue;
      const memory = isMemoryKey(key) ? storeMemory(cell.value as RunMemory) : undefined;
      const json = JSON.stringify(memory?.head ?? cell.value);
      chars += json.length;
      for (const page of memory?.pages ?? []) {
        pages.push({ key, ...page });
        chars += page.data.length;
      }
      copies.push({ key, cell, json, seq: cell.seq, onStored: memory?.onStored });
    }
    if (copies.length === 0) return;
    const columns = [
      copies.map(({ seq }) => seq),
      copies.map(({ json }) => json),
      copies.map(({ cell }) => cell.expires_at ?? '-'),
    ];
    try {
      const values = [this.workspaceId, JSON.stringify(copies.map(({ key }) => key)), ...columns.map(lines)];
      await query(db, ...withPages(SAVE, values, pages));
    } catch (error) {
      for (const { key } of copies) if (this.cells.has(key)) this.dirty.add(key);
      throw error;
    }
    for (const { key, cell, json, seq, onStored } of copies) {
      onStored?.();
      cell.saved = seq;
      if (this.cells.get(key) !== cell) continue;
      const weight = weightOf(key, cell.value, json.length);
      this.weights[shelfOf(key)] += weight - cell.weight;
      cell.weight = weight;
    }
  }

  async save(db: Queryable): Promise<void> {
    for (const keys = this.dirtyKeys(); keys.length > 0;) await this.saveSome(db, keys);
  }

  forget(prefix: string): void {
    this.dropFilter();
    for (const key of this.cells.keys()) if (key.startsWith(prefix)) this.drop(key);
  }

  /** For a cell that the table has as it is here, or newer. */
  drop(key: string): void {
    this.weights[shelfOf(key)] -= this.cells.get(key)?.weight ?? 0;
    this.cells.delete(key);
    this.dirty.delete(key);
    this.stored?.add(key);
  }

  /** Drops the saved cells that have not been used since the last time, oldest first, until a share of the shelf's weight is left. */
  trim(shelf: Shelf, share: number): void {
    const { weights } = this;
    const goal = weights[shelf] * share;
    for (const [key, cell] of this.cells) {
      if (shelfOf(key) !== shelf) continue;
      if (weights[shelf] > goal && !cell.used && cell.saved === cell.seq) {
        this.cells.delete(key);
        weights[shelf] -= cell.weight;
        if (cell.value !== undefined) this.stored?.add(key);
      }
      cell.used = false;
    }
  }
}
