import { lines, query } from '@/lib/server/decision/ledger/sql';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Job } from '@/lib/server/platform/jobs/job';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { BUCKETS, Postings, SEGMENT_LENGTH } from './postings';
import { wordsOfJson } from './words';

/** A segment also ends at this size, which bounds both its indexing and the search of what follows the last. */
const SEGMENT_BYTES = 2_000_000;
const READ_POSITIONS = 1024;

interface Segment {
  first_seq: number;
  last_seq: number;
  deletions: number;
}

export const ARGUMENTS = `payloads WHERE workspace_id = $1 AND kind = 'arguments'`;
const LAST_SEGMENTED = '(SELECT coalesce(max(last_seq), 0) FROM argument_segments WHERE workspace_id = $1)';

/** Ends the next segment, if the log has passed its end. Replicas that race find the same end. */
const CLOSE = `
  WITH start AS (SELECT seq FROM ${ARGUMENTS} AND seq > ${LAST_SEGMENTED} ORDER BY seq LIMIT 1),
  sizes AS (
    SELECT seq, sum(octet_length(data)) OVER (ORDER BY seq) AS bytes FROM ${ARGUMENTS}
    AND seq >= (SELECT seq FROM start) AND seq < (SELECT seq FROM start) + ${SEGMENT_LENGTH}),
  ending AS (
    SELECT coalesce((SELECT seq FROM sizes WHERE bytes >= ${SEGMENT_BYTES} LIMIT 1), seq + ${SEGMENT_LENGTH - 1}) AS seq
    FROM start)
  INSERT INTO argument_segments (workspace_id, first_seq, last_seq)
  SELECT $1, start.seq, ending.seq FROM start, ending
  WHERE ending.seq <= (SELECT seq FROM log_heads WHERE workspace_id = $1)
  ON CONFLICT DO NOTHING RETURNING 1`;

const OUT_OF_DATE = `
  SELECT first_seq::float8, last_seq::float8, deletions FROM argument_segments
  WHERE workspace_id = $1 AND indexed_deletions IS DISTINCT FROM deletions`;

/** One text is parsed far faster than a row each, and JSON holds no line break. */
const READ = `
  SELECT string_agg(seq || E'\\n' || data, E'\\n' ORDER BY seq) AS page FROM ${ARGUMENTS} AND seq BETWEEN $2 AND $3`;

async function readPostings(
  { pool }: Runtime,
  workspaceId: string,
  { first_seq, last_seq }: Segment,
  pace: () => Promise<void>,
): Promise<Postings> {
  const postings = new Postings();
  for (let from = first_seq; from <= last_seq; from += READ_POSITIONS) {
    const through = Math.min(last_seq, from + READ_POSITIONS - 1);
    const [row] = await query<{ page: string | null }>(pool, READ, [workspaceId, from, through]);
    const texts = row?.page?.split('\n') ?? [];
    for (let at = 0; at < texts.length; at += 2) {
      const offset = Number(texts[at]) - first_seq;
      for (const word of wordsOfJson(texts[at + 1] as string)) postings.add(word, offset);
    }
    await pace();
  }
  return postings;
}

function save({ db }: Runtime, workspaceId: string, segment: Segment, postings: Postings): Promise<void> {
  const encoded = lines(Array.from({ length: BUCKETS }, (_, bucket) => postings.encode(bucket)));
  const id = [workspaceId, segment.last_seq];
  return db.$transaction(async (tx) => {
    const isNewest = await query(
      tx,
      `UPDATE argument_segments SET indexed_deletions = $3
       WHERE workspace_id = $1 AND last_seq = $2 AND coalesce(indexed_deletions, -1) < $3 RETURNING 1`,
      [...id, segment.deletions],
    );
    if (isNewest.length === 0) return;
    await query(
      tx,
      `DELETE FROM argument_words WHERE workspace_id = $1 AND last_seq = $2
       AND bucket = ANY(ARRAY(SELECT generate_series(0, ${BUCKETS - 1})))`,
      id,
    );
    await query(
      tx,
      `INSERT INTO argument_words (workspace_id, bucket, last_seq, postings)
       SELECT $1, place - 1, $2, postings FROM unnest(string_to_array($3, E'\\n')) WITH ORDINALITY AS bucket(postings, place)
       WHERE postings <> ''`,
      [...id, encoded],
    );
  });
}

/** Indexes the segments that the log has completed, and again those from which arguments were deleted. Says how far the index reaches. */
export async function indexArguments(runtime: Runtime, workspaceId: string, pace = createPacer()): Promise<number> {
  while ((await query(runtime.pool, CLOSE, [workspaceId])).length > 0) await pace();
  const [last] = await query<{ seq: string }>(runtime.pool, `SELECT ${LAST_SEGMENTED} AS seq`, [workspaceId]);
  for (const segment of await query<Segment>(runtime.pool, OUT_OF_DATE, [workspaceId]))
    await save(runtime, workspaceId, segment, await readPostings(runtime, workspaceId, segment, pace));
  return Number(last?.seq);
}

/** A shorter tail is searched directly in no time, so an idle workspace is spared the look. */
const GROWN = `
  SELECT workspace_id FROM log_heads head WHERE seq >= ${SEGMENT_LENGTH} +
    (SELECT coalesce(max(last_seq), 0) FROM argument_segments WHERE workspace_id = head.workspace_id)`;

export const indexArgumentsJob: Job<Runtime> = {
  name: 'index-arguments',
  everyMs: 10_000,
  async run(runtime, signal) {
    const rest = createPacer();
    for (const { workspace_id } of await query<{ workspace_id: string }>(runtime.pool, GROWN))
      await indexArguments(runtime, workspace_id, () => rest().then(() => signal.throwIfAborted()));
  },
};
