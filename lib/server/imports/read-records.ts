import { DecodeStream } from 'encoding-sniffer';
import split from 'split2';
import { LIMITS } from '@/lib/contracts/limits';
import { badFile, badLine } from './line-error';
import { readCsv } from './read-csv';
import { type FileRecord, prefixed, through } from './streams';

const HEAD_CHARS = 64 * 1024;
const BOM_BYTES = 3;

export async function* readRecords(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<FileRecord> {
  const decoded = through<string>(bytes, new DecodeStream({ defaultEncoding: 'UTF-8', maxBytes: BOM_BYTES }));
  const chunks = decoded[Symbol.asyncIterator]();
  try {
    let head = '';
    while (head.length < HEAD_CHARS) {
      const next = await chunks.next();
      if (next.done) break;
      head += next.value;
    }
    yield* readFormat(head, { [Symbol.asyncIterator]: () => chunks });
  } finally {
    // Lets go of the body, so that a sender who is refused early can finish and read why.
    void chunks.return?.();
  }
}

/** The format is told from the text, since uploads and `curl` rarely name the right one. */
function readFormat(head: string, rest: AsyncIterable<string>): AsyncGenerator<FileRecord> {
  const start = head.trimStart();
  if (start === '') throw badFile('is empty; send JSON Lines or CSV with one call on each line');
  if (/^\[\s*\{/.test(start)) throw badFile('is a JSON array; write one call on each line, as `jq -c ".[]"` does');
  if (start.startsWith('PK\x03\x04')) throw badFile('is a workbook or an archive; save the calls as CSV');
  return start.startsWith('{') ? readJsonLines(prefixed(head, rest)) : readCsv(head, rest);
}

async function* readJsonLines(text: AsyncIterable<string>): AsyncGenerator<FileRecord> {
  let line = 0;
  const numbered = (content: string): [number, string] => [++line, content.trim()];
  const splitter = split(/\r\n|\n|\r(?!$)/, numbered, { maxLength: LIMITS.bodyBytes });
  try {
    for await (const [number, content] of through<[number, string]>(text, splitter)) {
      if (content !== '') yield { line: number, fields: parseLine(number, content) };
    }
  } catch (error) {
    throw Reflect.get(splitter, 'overflow')
      ? badLine(line + 1, `is longer than ${LIMITS.bodyBytes} characters`)
      : error;
  }
}

function parseLine(line: number, content: string): unknown {
  try {
    return JSON.parse(content);
  } catch {
    throw badLine(line, 'is not valid JSON; each line must hold one whole call');
  }
}
