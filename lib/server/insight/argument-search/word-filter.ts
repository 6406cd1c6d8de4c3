import { invalidField } from '@/lib/contracts/errors';
import { readPayloads } from '@/lib/server/decision/ledger/read';
import { query, type Queryable } from '@/lib/server/decision/ledger/sql';
import type { Narrowing } from '@/lib/server/decision/projections/find-entries';
import type { Cursor } from '@/lib/server/decision/projections/postings';
import type { Runtime } from '@/lib/server/decision/runtime';
import { bucketOf, hashOf, offsetsWithAll } from './postings';
import { ARGUMENTS, indexArguments } from './segments';
import { hasPhrases, isAscii, phrasesOf } from './words';

const MOST_SEGMENTS_READ = 256;
/** The longest words of a search are enough to find what is worth a look. */
const MOST_WORDS_LOOKED_UP = 8;
/** The index knows no order, so words that always occur apart would have every call read. */
const MOST_READ_IN_VAIN = 100_000;

interface Sought {
  db: Queryable;
  workspaceId: string;
  words: string[];
  /** The end of the last segment when the search began. */
  segmented: number;
}

interface Row {
  first_seq: number;
  last_seq: number;
  buckets: Record<number, string> | null;
}

const segmentsWhere = (condition: string, order: string): string => `
  SELECT first_seq::float8, last_seq::float8, (
    SELECT json_object_agg(bucket, postings) FROM unnest($2::int[]) AS wanted (value), LATERAL (
      SELECT bucket, postings FROM argument_words
      WHERE workspace_id = $1 AND bucket = wanted.value AND last_seq = segment.last_seq OFFSET 0) AS found) AS buckets
  FROM argument_segments segment WHERE workspace_id = $1 AND last_seq <= $3 AND ${condition} ORDER BY ${order} LIMIT $5`;
const FORWARD = segmentsWhere('last_seq >= $4', 'segment.last_seq');
const BACKWARD = segmentsWhere('first_seq <= $4', 'segment.last_seq DESC');

/** The database folds the case only of ASCII, so other words are left to the look at each call. */
async function inTail({ db, workspaceId, words, segmented }: Sought): Promise<number[]> {
  const [row] = await query<{ seqs: number[] | null }>(
    db,
    `SELECT json_agg(seq ORDER BY seq) AS seqs FROM ${ARGUMENTS} AND seq > $2 AND lower(data COLLATE "C") LIKE ALL($3::text[])`,
    [workspaceId, segmented, words.filter(isAscii).map((word) => `%${word}%`)],
  );
  return row?.seqs ?? [];
}

/** The positions that may have every word, in the order of the walk, from the target on. `done` is how far it looked. */
async function readFrom(
  sought: Sought,
  target: number,
  direction: 1 | -1,
  segments: number,
): Promise<{ seqs: number[]; done: number }> {
  const { db, workspaceId, words, segmented } = sought;
  const inOrder = (seqs: number[]): number[] => (direction === 1 ? seqs : seqs.reverse());
  if (target * direction > segmented)
    return { seqs: inOrder(await inTail(sought)), done: direction === 1 ? Infinity : -(segmented + 1) };
  const hashes = words.map(hashOf);
  const values = [workspaceId, [...new Set(hashes.map(bucketOf))], segmented, target * direction, segments];
  const rows = await query<Row>(db, direction === 1 ? FORWARD : BACKWARD, values);
  const seqs: number[] = [];
  for (const { first_seq, last_seq, buckets } of rows) {
    const offsets = offsetsWithAll(hashes, (bucket) => buckets?.[bucket]);
    for (const offset of inOrder(offsets)) seqs.push(first_seq + offset);
    const done = direction === 1 ? last_seq : -first_seq;
    if (seqs.length >= MOST_READ_IN_VAIN || (rows.length === segments && last_seq === rows.at(-1)?.last_seq))
      return { seqs, done };
  }
  return { seqs, done: direction === 1 ? segmented : Infinity };
}

function wordCursor(sought: Sought, direction: 1 | -1): Cursor {
  let [seqs, index, done, segments] = [[] as number[], 0, -Infinity, 1];

  async function read(target: number): Promise<number> {
    ({ seqs, done } = await readFrom(sought, Math.max(target, done + 1), direction, segments));
    [index, segments] = [0, Math.min(MOST_SEGMENTS_READ, segments * 8)];
    return seek(target);
  }

  function seek(target: number): number | Promise<number> {
    while (index < seqs.length && (seqs[index] as number) * direction < target) index++;
    if (index < seqs.length) return (seqs[index] as number) * direction;
    return done === Infinity ? Infinity : read(target);
  }

  return { seek };
}

/** Narrows a search to the calls whose logged arguments have these words. What was erased or has lapsed is not found. */
export async function withWords(runtime: Runtime, workspaceId: string, q: string): Promise<Narrowing> {
  const { pool: db } = runtime;
  const phrases = phrasesOf(q);
  if (phrases.length === 0) throw invalidField('q', 'must have a letter or a digit, since punctuation is not searched');
  const words = [...new Set(phrases.flat())].sort((a, b) => b.length - a.length).slice(0, MOST_WORDS_LOOKED_UP);
  const segmented = await indexArguments(runtime, workspaceId);
  let inVain = 0;
  return {
    cursor: (direction) => wordCursor({ db, workspaceId, words, segmented }, direction),
    async confirm(seqs) {
      const logged = await readPayloads(db, workspaceId, 'arguments', seqs);
      const found = seqs.filter((seq) => hasPhrases(logged.get(seq) ?? '', phrases));
      if ((inVain += seqs.length - found.length) > MOST_READ_IN_VAIN)
        throw invalidField('q', 'has words that too many calls have in another order; add a word, a filter or a time');
      return found;
    },
  };
}
