import type { Page } from '@/lib/contracts/common';

/** Makes a page of rows fetched with `take: limit + 1`; the extra row says that more follow. */
export function toPage<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next_cursor: rows.length > limit && last !== undefined ? cursorOf(last) : null };
}
