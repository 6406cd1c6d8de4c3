import { countPages, type MemoryHead, openMemory, type RunMemory, type StoredMemory } from '@/lib/engine/provenance';
import { query, type Queryable } from './sql';

export type Page = StoredMemory['pages'][number] & { key: string };

/** The cell of a run's provenance memory holds its head. Deleting the cell deletes its pages. */
export const isMemoryKey = (key: string): boolean => key.startsWith('m:');

/** Pages are counted by their head, since another replica may have added more since that was read. */
const READ = `
  SELECT wanted.key, found.* FROM unnest($2::text[], $3::int[]) AS wanted (key, pages), LATERAL (
    SELECT count(*)::int AS count, coalesce(string_agg(data, '' ORDER BY number), '') AS data FROM memory_pages
    WHERE workspace_id = $1 AND key = wanted.key AND number < wanted.pages) AS found`;

export async function openMemories(
  db: Queryable,
  workspaceId: string,
  heads: Map<string, MemoryHead>,
): Promise<Map<string, RunMemory>> {
  const paged = [...heads].filter(([, head]) => countPages(head) > 0);
  const values = [workspaceId, paged.map(([key]) => key), paged.map(([, head]) => countPages(head))];
  const rows = paged.length > 0 ? await query<{ key: string; count: number; data: Uint8Array }>(db, READ, values) : [];
  const found = new Map(rows.map(({ key, count, data }) => [key, { count, data: Buffer.from(data) }]));
  return new Map([...heads].map(([key, head]) => [key, openMemory(head, found.get(key))]));
}

/**
 * Extends a statement that saves cells, whose `$1` is the workspace, so that heads and pages are written together.
 * The heads come first, since their locks put replicas in order. A page that another replica wrote is the same.
 */
export function withPages(saveCells: string, values: unknown[], pages: Page[]): [text: string, values: unknown[]] {
  if (pages.length === 0) return [saveCells, values];
  const text = `
    WITH heads AS (${saveCells} RETURNING 1)
    INSERT INTO memory_pages (workspace_id, key, number, data)
    SELECT $1, key, number, substring($${values.length + 1}::bytea FROM start + 1 FOR length)
    FROM (SELECT count(*) FROM heads) AS saved,
      json_to_recordset($${values.length + 2}::text::json) AS page (key text, number int, start int, length int)
    WHERE saved.count >= 0
    ON CONFLICT DO NOTHING`;
  let end = 0;
  const places = pages.map(({ key, number, data: { length } }) => ({
    key,
    number,
    start: (end += length) - length,
    length,
  }));
  return [text, [...values, Buffer.concat(pages.map(({ data }) => data)), JSON.stringify(places)]];
}
