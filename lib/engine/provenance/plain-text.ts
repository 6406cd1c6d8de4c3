import { addressesIn } from './addresses';
import { locationsIn, looksLikePath } from './paths';
import type { Reading } from './structure';
import type { Leaf } from './types';

const HEADER = /^([A-Za-z][A-Za-z -]{0,30}): ?(.*)$/;
const MAIL_FIELD = /^(?:from|to|cc|reply-to|subject|(?:[a-z]+[ -])?id)$/i;
const SEARCH_HIT = /^([^\s:]{1,300}?)(?::|-\d+-)/;
const NAME = /^(?:\S{1,40} ){0,5}\S{0,39}[^\s.!?:,;>]$/;

/** Text with no serializer behind it is free, unless the whole of it has the shape of a listing or a mail. */
export function readPlainText(text: string): Reading {
  const lines = text.split('\n').map((line) => line.trim());
  const filled = [...new Set(lines)].filter(Boolean);
  if (filled.every((line) => !/\s/.test(line)) && !filled.some(isSearchHit))
    return { fields: filled.map(unnamed), prose: [] };
  const fields = mailHeaders(lines) ?? searchHits(filled) ?? listedNames(filled) ?? [];
  return { fields, prose: [text], locations: locationsIn(filled) };
}

function unnamed(value: string): Leaf {
  return { name: '', value };
}

/** Only the block that opens the result: headers further down are part of somebody's message. */
function mailHeaders(lines: string[]): Leaf[] | undefined {
  const headers = new Map<string, string>();
  for (const line of lines) {
    const [, name, value] = HEADER.exec(line) ?? [];
    if (name === undefined || value === undefined || headers.has(name.toLowerCase())) break;
    headers.set(name.toLowerCase(), value);
  }
  if (!headers.has('from') || !headers.has('subject')) return undefined;
  return [...headers].filter(([name]) => MAIL_FIELD.test(name)).map(([name, value]) => ({ name, value }));
}

function isSearchHit(line: string): boolean {
  return looksLikePath(SEARCH_HIT.exec(line)?.[1] ?? '');
}

/** What grep prints: the file name is the tool's, the rest of the line is not. */
function searchHits(lines: string[]): Leaf[] | undefined {
  const hits = lines.filter((line) => line !== '--');
  if (!hits.every(isSearchHit)) return undefined;
  return hits
    .map((line) => unnamed(SEARCH_HIT.exec(line)?.[1] ?? ''))
    .filter(({ value }) => addressesIn(value).length === 0);
}

/** One short name a line, perhaps after a caption. A single sentence or address makes all of it free text. */
function listedNames([first = '', ...rest]: string[]): Leaf[] | undefined {
  const names = [first.replace(/^[^:.!?]{1,60}:\s*/, ''), ...rest].filter(Boolean);
  const isName = (name: string): boolean =>
    NAME.test(name) && !name.includes(': ') && /^[^\p{Ll}\d]/u.test(name) && addressesIn(name).length === 0;
  return names.every(isName) ? names.map(unnamed) : undefined;
}
