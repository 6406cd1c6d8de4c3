import { CsvError, parse, type Parser } from 'csv-parse';
import { LIMITS } from '@/lib/contracts/limits';
import type { Columns, Layout } from './columns';
import { findHeader, HOLDS_TIME, missingHeader } from './csv-header';
import { badLine } from './line-error';
import { type FileRecord, prefixed, through } from './streams';

const LINE_BREAKS = ['\r\n', '\n', '\r'];
const LINE_BREAK = /\r\n|\n|\r/g;

export async function* readCsv(
  head: string,
  rest: AsyncIterable<string>,
  columns: Columns,
): AsyncGenerator<FileRecord> {
  const header = findHeader(head, columns);
  if (!header) throw missingHeader(head, columns);
  const parser: Parser = parse({
    delimiter: header.delimiter,
    record_delimiter: LINE_BREAKS,
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    max_record_size: LIMITS.bodyBytes,
    // A fault takes its turn among the records, so that its line is known.
    skip_records_with_error: true,
    on_skip: (error) => void parser.push(error),
  });
  let layout: Layout | undefined;
  let next = header.line;
  for await (const cells of through<string[] | CsvError>(prefixed(head.slice(header.offset), rest), parser)) {
    const line = next;
    if (cells instanceof CsvError) {
      const unclosed = cells.code === 'CSV_QUOTE_NOT_CLOSED' || cells.code === 'CSV_MAX_RECORD_SIZE';
      throw badLine(
        line,
        unclosed ? 'has a quote that is never closed, or is too long' : 'has text after a closing quote',
      );
    }
    next += cells.reduce((lines, cell) => lines + (cell.match(LINE_BREAK)?.length ?? 0), 1);
    if (cells.every((cell) => cell === '')) continue;
    if (layout && next > line + 1 && holdsOtherRows(layout, cells, header.delimiter))
      throw badLine(line, `has a quote that runs on to line ${next - 1} and takes in other calls; remove or double it`);
    if (layout) yield { line, fields: toFields(line, layout.fields, cells), zone: layout.zone };
    else layout = columns.read(line, cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1));
  }
}

/** Two stray quotes make valid CSV: one record, several of whose lines have a time where a row has it. */
function holdsOtherRows({ fields }: Layout, cells: string[], delimiter: string): boolean {
  const timeAt = fields.indexOf(fields.includes('at') ? 'at' : 'date');
  const lines = cells.join(delimiter).split(LINE_BREAK);
  const rows = lines.map((text) => text.split(delimiter));
  const least = Math.min(cells.length, fields.length);
  return rows.filter((row) => row.length >= least && HOLDS_TIME.test(row[timeAt] ?? '')).length > 1;
}

function toFields(line: number, columns: Layout['fields'], cells: string[]): Record<string, string> {
  // Cells under no header mean that a value spilled over, and everything after it has shifted.
  if (cells.some((cell, index) => index >= columns.length && cell !== '')) {
    const counts = `has ${cells.length} values where the header has ${columns.length}`;
    throw badLine(line, `${counts}; quote any value that holds the separator`);
  }
  const fields: Record<string, string> = {};
  columns.forEach((field, index) => {
    const cell = cells[index]?.trim();
    if (field && cell) fields[field] = cell;
  });
  return fields;
}
