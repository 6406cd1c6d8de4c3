import type { Config } from '@/lib/engine/config/config';
import { correctingTimes } from '@/lib/engine/history/clock';
import { memoryKey, runKey } from '@/lib/engine/history/run';
import type { Caller, Entry } from '@/lib/engine/model/entries';
import type { Update } from '@/lib/engine/model/state';
import { openUpdate, type StoredUpdate } from '@/lib/engine/provenance';
import { updatesOf } from '@/lib/engine/updates';
import { Cells } from './cells';
import { loadConfig } from './compile-in-slices';
import { type Head, readHead, type StoredHead } from './head';
import { readEntries, readPayloads } from './read';
import type { Queryable } from './sql';

const REPLAY_CHUNK = 2000;
/** Shorter fingerprints are not worth deleting before they expire. */
const BULKY_CHARS = 4000;

/** The log's entries in chunks, from after one position through another. */
export async function* chunksOf(
  db: Queryable,
  workspaceId: string,
  after: number,
  through: number,
  size = REPLAY_CHUNK,
): AsyncGenerator<Entry[]> {
  for (let position = after; position < through;) {
    const read = await readEntries(db, workspaceId, {
      after: position,
      limit: Math.min(size, through - position),
    });
    position = read.at(-1)?.seq ?? through;
    yield read.filter(({ seq }) => seq <= through);
  }
}

export async function applyAll(
  db: Queryable,
  cells: Cells,
  entries: Entry[],
  updatesFor: (entry: Entry) => Update[],
): Promise<void> {
  const updates = entries.map((entry) => correctingTimes(updatesFor(entry), entry));
  await cells.load(
    db,
    updates.flatMap((list) => list.map(({ key }) => key)),
  );
  entries.forEach(({ seq }, index) => cells.apply(updates[index] ?? [], seq));
}

/**
 * A workspace's configuration and state as of a head. What is read here may be newer than that head, but then the head
 * has moved and the next commit fails, so nothing decided on it is ever answered.
 */
export class WorkspaceState {
  readonly cells: Cells;
  /** Since the last checkpoint. The fingerprints of the `bulky` entries are deleted once the next one holds them. */
  unsaved: { entries: number; chars: number; bulky?: number[] } = { entries: 0, chars: 0 };

  private constructor(
    private readonly workspaceId: string,
    public config: Config,
    public head: Head,
  ) {
    this.cells = new Cells(workspaceId);
  }

  /** Starts from the checkpoint and replays the tail. */
  static async load(db: Queryable, workspaceId: string, head: StoredHead): Promise<WorkspaceState> {
    const current = new WorkspaceState(workspaceId, await loadConfig(db, workspaceId), head);
    for await (const entries of chunksOf(db, workspaceId, head.folded_seq, head.seq)) await current.replay(db, entries);
    return current;
  }

  /** Follows what others wrote. Returns a new state when this one cannot be carried forward. */
  async advance(db: Queryable, head: StoredHead): Promise<WorkspaceState> {
    if (head.seq === this.head.seq && head.hash === this.head.hash) return this;
    const isCheckpointCloser = head.folded_seq - this.head.seq > REPLAY_CHUNK;
    if (head.seq <= this.head.seq || isCheckpointCloser) return WorkspaceState.load(db, this.workspaceId, head);
    let isConfigCurrent = false;
    for await (const entries of chunksOf(db, this.workspaceId, this.head.seq, head.seq)) {
      if (!isConfigCurrent && entries.some(({ type }) => type === 'config')) {
        const known = this.config.trackers;
        this.config = await loadConfig(db, this.workspaceId);
        isConfigCurrent = true;
        // A new sequence or budget was backfilled straight into the table, behind whatever is cached of it.
        for (const id of this.config.trackers.keys()) if (!known.has(id)) this.cells.forget(`${id}:`);
      }
      await this.replay(db, entries);
    }
    this.head = head;
    return this;
  }

  noteFingerprints(seq: number, data: string): void {
    if (data.length >= BULKY_CHARS) (this.unsaved.bulky ??= []).push(seq);
  }

  /** Another replica's checkpoint, or an erasure, has deleted these entries' fingerprints. Their runs are read anew. */
  private async dropRunsOf(db: Queryable, entries: Entry[]): Promise<void> {
    if (entries.length === 0) return;
    const { folded_seq } = await readHead(db, this.workspaceId);
    for (const entry of entries.filter(({ seq }) => seq <= folded_seq))
      for (const keyOf of [runKey, memoryKey]) this.cells.drop(keyOf(entry as Caller));
  }

  private async replay(db: Queryable, entries: Entry[]): Promise<void> {
    const seqs = entries.flatMap(({ seq, payloads }) => (payloads?.fingerprints ? seq : []));
    const fingerprints = await readPayloads(db, this.workspaceId, 'fingerprints', seqs);
    await this.dropRunsOf(
      db,
      entries.filter(({ seq, payloads }) => payloads?.fingerprints && !fingerprints.has(seq)),
    );
    for (const [seq, data] of fingerprints) this.noteFingerprints(seq, data);
    await applyAll(db, this.cells, entries, (entry) => {
      const stored = fingerprints.get(entry.seq);
      return updatesOf(
        this.config,
        entry,
        stored === undefined ? undefined : openUpdate(JSON.parse(stored) as StoredUpdate),
      );
    });
    this.unsaved.entries += entries.length;
  }
}
