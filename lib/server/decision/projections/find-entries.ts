import type { Entry } from '@/lib/engine/model/entries';
import { entriesAt, rangesBetween } from '@/lib/server/decision/ledger/read';
import type { Queryable } from '@/lib/server/decision/ledger/sql';
import { anyCursor, type Cursor, intersect, termCursor } from './postings';

/** A condition with an index of its own, which may give positions that fail it. */
export interface Narrowing {
  cursor(direction: 1 | -1): Cursor;
  confirm(seqs: number[]): Promise<number[]>;
}

export interface Search {
  /** At least one. All must hold; a list holds when any of its terms does. See `term`. */
  terms: readonly (string | readonly string[])[];
  narrowing?: Narrowing;
  /** Epoch milliseconds, both inclusive. */
  from?: number;
  to?: number;
  /** Positions, both exclusive. */
  after?: number;
  before?: number;
  limit: number;
  /** By default the newest come first. */
  oldestFirst?: boolean;
}

/** Fewer at a time would make many small reads where most fail. */
const LEAST_CONFIRMED = 100;

export async function findSeqs(db: Queryable, workspaceId: string, search: Search): Promise<number[]> {
  const { terms, narrowing, from, to, after = 0, before = Number.MAX_SAFE_INTEGER, limit, oldestFirst } = search;
  if (terms.length === 0) throw new Error('A search of the log needs a term.');
  const ranges = await rangesBetween(db, workspaceId, { from, to });
  const direction = oldestFirst ? 1 : -1;
  let found: number[] = [];
  for (const [first, last] of oldestFirst ? ranges : ranges.reverse()) {
    const [lowest, highest] = [Math.max(after + 1, first), Math.min(before - 1, last)];
    const cursors = terms.map((any) =>
      typeof any === 'string'
        ? termCursor(db, workspaceId, any, direction)
        : anyCursor(any.map((one) => termCursor(db, workspaceId, one, direction))),
    );
    if (narrowing) cursors.unshift(narrowing.cursor(direction));
    for (let next = oldestFirst ? lowest : -highest; found.length < limit;) {
      const room = Math.max(limit - found.length, narrowing ? LEAST_CONFIRMED : 0);
      const walked = await intersect(cursors, next, oldestFirst ? highest : -lowest, room);
      const seqs = walked.map(Math.abs);
      found = found.concat(narrowing ? await narrowing.confirm(seqs) : seqs);
      if (walked.length < room) break;
      next = (walked.at(-1) as number) + 1;
    }
  }
  return found.slice(0, limit);
}

/** Searches the log through its index, at a cost that does not depend on the log's length. Call `catchUp` first. */
export async function findEntries(db: Queryable, workspaceId: string, search: Search): Promise<Entry[]> {
  const entries = await entriesAt(db, workspaceId, await findSeqs(db, workspaceId, search));
  return search.oldestFirst ? entries : entries.reverse();
}
