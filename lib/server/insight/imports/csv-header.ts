import type { ApiError } from '@/lib/contracts/errors';
import type { Columns } from './columns';
import { badFile, quoted } from './line-error';

const DELIMITERS = [',', ';', '\t', '|'];
const LINES = /[^\r\n]*(?:\r\n|\n|\r|$)/g;
const NAMES_SHOWN = 12;

/** A time of day, a date or an epoch. */
export const HOLDS_TIME = /\d:\d\d|\d[-/.]\d\d?[-/.]\d|\d{10}/;

interface Header {
  line: number;
  offset: number;
  delimiter: string;
}

/** The header is the first line that names a time and a tool, which passes over titles and notes. */
export function findHeader(head: string, columns: Columns): Header | undefined {
  let line = 0;
  for (const { 0: text, index: offset } of head.matchAll(LINES)) {
    line++;
    const delimiter = DELIMITERS.find((candidate) => {
      const fields = columns.fieldsOf(text.split(candidate));
      return (fields.includes('at') || fields.includes('date')) && fields.includes('tool_name');
    });
    if (delimiter) return { line, offset, delimiter };
  }
  return undefined;
}

/** Offers the line above the first call as the names to choose from. */
export function missingHeader(head: string, columns: Columns): ApiError {
  const lines = head.match(LINES)?.filter((text) => /\w/.test(text)) ?? [];
  const likely = lines.find((text, index) => !HOLDS_TIME.test(text) && HOLDS_TIME.test(lines[index + 1] ?? '')) ?? '';
  const [cells = []] = DELIMITERS.map((delimiter) => likely.split(delimiter)).sort((a, b) => b.length - a.length);
  const problem = 'is neither JSON Lines nor CSV with a header that names the columns at and tool_name';
  if (cells.length < 2) return badFile(problem);
  columns.read(
    1,
    cells.map((cell) => cell.trim().replace(/^"|"$/g, '')),
  );
  const names = [...columns.names].slice(0, NAMES_SHOWN).map(quoted).join(', ');
  return badFile(`${problem}; say with at_column and tool_name_column which of ${names} they are`);
}
