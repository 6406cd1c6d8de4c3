import { stringify } from 'csv-stringify/sync';
import type { Reply } from '@/lib/server/platform/http/message';

const CONTENT_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv; charset=utf-8' };

export function csvRows(rows: object[], columns: string[], isFirst: boolean): string {
  const options = { columns, header: isFirst, bom: isFirst, cast: { boolean: String } };
  // Spreadsheets split on semicolons and tabs too, and would find a formula after one in an unquoted cell.
  return stringify(rows, { ...options, escape_formulas: true, quoted_string: true });
}

export function download(name: string, format: keyof typeof CONTENT_TYPES, body: AsyncIterable<string>): Reply {
  const file = `${name.replace(/[^\w.-]+/g, '_')}.${format}`;
  const headers = {
    'content-type': CONTENT_TYPES[format],
    'content-disposition': `attachment; filename="${file}"`,
    'cache-control': 'no-store',
  };
  return { status: 200, headers, body };
}
