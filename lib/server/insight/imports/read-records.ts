import { DecodeStream } from 'encoding-sniffer';
import split from 'split2';
import { LIMITS } from '@/lib/contracts/limits';
import { isObject } from '@/lib/engine/values/json-path';
import type { Columns, Layout } from './columns';
import { findHeader } from './csv-header';
import { badFile, badLine } from './line-error';
import { readCsv } from './read-csv';
import { type FileRecord, prefixed, through } from './streams';

const HEAD_CHARS = 64 * 1024;
const BOM_BYTES = 3;

export async function* readRecords(bytes: AsyncIterable<Uint8Array>, columns: Columns): AsyncGenerator<FileRecord> {
  const decoded = through<string>(bytes, new DecodeStream({ defaultEncoding: 'UTF-8', maxBytes: BOM_BYTES }));
  const chunks = decoded[Symbol.asyncIterator]();
  try {
    let head = '';
    while (head.length < HEAD_CHARS) {
      const next = await chunks.next();
      if (next.done) break;
      head += next.value;
    }
    yield* readFormat(head, { [Symbol.asyncIterator]: () => chunks }, columns);
  } finally {
    // Lets go of the body, so that a sender who is refused early can finish and read why.
    void chunks.return?.();
  }
}

/** The format is told from the text, since uploads and `curl` rarely name the right one. */
function readFormat(head: string, rest: AsyncIterable<string>, columns: Columns): AsyncGenerator<FileRecord> {
  const start = head.trimStart();
  if (start === '') throw badFile('is empty; send JSON Lines or CSV with one call on each line');
  if (/^\[\s*\{/.test(start)) throw badFile('is a JSON array; write one call on each line, as `jq -c ".[]"` does');
  if (start.startsWith('PK\x03\x04')) throw badFile('is a workbook or an archive; save the calls as CSV');
  const firstObject = head.search(/^[ \t]*\{/m);
  const isJson = firstObject >= 0 && !findHeader(head.slice(0, firstObject), columns);
  return isJson ? readJsonLines(prefixed(head, rest), columns) : readCsv(head, rest, columns);
}

async function* readJsonLines(text: AsyncIterable<string>, columns: Columns): AsyncGenerator<FileRecord> {
  const toRecord = createRenamer(columns);
  let line = 0;
  let pastTitle = false;
  const numbered = (content: string): [number, string] => [++line, content.trim()];
  const splitter = split(/\r\n|\n|\r(?!$)/, numbered, { maxLength: LIMITS.bodyBytes });
  try {
    for await (const [number, content] of through<[number, string]>(text, splitter)) {
      pastTitle ||= /[{}]/.test(content);
      if (pastTitle && content !== '') yield toRecord(number, parseLine(number, content));
    }
  } catch (error) {
    throw Reflect.get(splitter, 'overflow')
      ? badLine(line + 1, `is longer than ${LIMITS.bodyBytes} characters`)
      : error;
  }
}

/** Most lines have the names of the line before, which are then not read again. */
function createRenamer(columns: Columns): (line: number, value: unknown) => FileRecord {
  let header: string[] = [];
  let layout: Layout = { fields: [] };
  return (line, value) => {
    if (!isObject(value)) return { line, fields: value };
    const names = Object.keys(value);
    if (names.length !== header.length || names.some((name, index) => name !== header[index]))
      layout = columns.read(line, (header = names));
    const fields: Record<string, unknown> = {};
    names.forEach((name, index) => {
      const field = layout.fields[index];
      if (field) fields[field] = value[name];
    });
    return { line, fields, zone: layout.zone };
  };
}

function parseLine(line: number, content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    throw badLine(line, 'is not valid JSON; each line must hold one whole call');
  }
}
