import type { Entry } from '@/lib/engine/model/entries';
import { chainHash } from './chain-hash';
import { type Head, headAt } from './head';
import type { Payload } from './payloads';
import { lines, query, type Queryable } from './sql';

/** Nothing is inserted unless the head is where the batch began. */
const COMMIT = `
  WITH head AS (
    UPDATE log_heads SET seq = $4, hash = $5, last_at = $6, rewinds = coalesce($13::text::jsonb, rewinds)
    WHERE workspace_id = $1 AND seq = $2 AND hash = $3 RETURNING 1
  ), entries AS (
    INSERT INTO events (workspace_id, seq, at, body, hash)
    SELECT $1, $2 + number, $6, body, hash
    FROM head, unnest(string_to_array($7, E'\\n'), string_to_array($8, E'\\n')) WITH ORDINALITY AS entry(body, hash, number)
  ), contents AS (
    INSERT INTO payloads (workspace_id, seq, kind, data, expires_at)
    SELECT $1, seq::bigint, kind, data, nullif(expiry, '-')::bigint
    FROM head, unnest(string_to_array($9, E'\\n'), string_to_array($10, E'\\n'), string_to_array($11, E'\\n'), string_to_array($12, E'\\n'))
      AS payload(seq, kind, data, expiry)
  )
  SELECT 1 AS done FROM head`;
const CHECK = 'SELECT 1 AS done FROM log_heads WHERE workspace_id = $1 AND seq = $2 AND hash = $3';

/** A database that has gone silent must not keep callers waiting. */
const COMMIT_TIMEOUT_MS = 10_000;

/** Entries that are chained in order and committed together. They share one time. */
export class Batch {
  readonly entries: Entry[] = [];
  readonly head: Head;
  chars = 0;
  bodies: string[] = [];
  private readonly hashes: string[] = [];
  private readonly payloads: Payload[] = [];
  private readonly payloadSeqs: number[] = [];

  constructor(
    private readonly workspaceId: string,
    private readonly base: Head,
    now: number,
  ) {
    this.head = headAt(base, now);
  }

  /** The entry must be at the next position. */
  add(entry: Entry, payloads: readonly Payload[] = []): void {
    for (const payload of payloads) {
      (entry.payloads ??= {})[payload.kind] = payload.digest;
      this.payloads.push(payload);
      this.payloadSeqs.push(entry.seq);
      this.chars += payload.data.length;
    }
    const body = JSON.stringify(entry);
    this.head.seq = entry.seq;
    this.head.hash = chainHash(this.head.hash, body);
    this.chars += body.length;
    this.entries.push(entry);
    this.bodies.push(body);
    this.hashes.push(this.head.hash);
  }

  /** False when another writer got there first. With no entries it only checks, since an answer must not be stale. */
  async commit(on: Queryable): Promise<boolean> {
    const { base, head, payloads } = this;
    const values: unknown[] = [this.workspaceId, base.seq, base.hash];
    const [name, text] = this.entries.length > 0 ? ['commit', COMMIT] : ['check', CHECK];
    if (this.entries.length > 0) {
      const bodies = lines(this.bodies);
      // They are kept for a while, and slices of one text cost the garbage collector far less than the pieces of each.
      this.bodies = bodies.split('\n');
      values.push(head.seq, head.hash, head.at, bodies, lines(this.hashes), lines(this.payloadSeqs));
      values.push(lines(payloads.map(({ kind }) => kind)), lines(payloads.map(({ data }) => data)));
      values.push(lines(payloads.map(({ expires_at }) => expires_at ?? '-')));
      values.push(head.rewinds === base.rewinds ? null : JSON.stringify(head.rewinds));
    }
    if ('$queryRawUnsafe' in on) return (await query(on, text, values)).length > 0;
    const statement = { name, text, values, query_timeout: COMMIT_TIMEOUT_MS };
    return (await on.query(statement)).rows.length > 0;
  }
}
