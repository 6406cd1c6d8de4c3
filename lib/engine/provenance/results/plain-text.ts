import { addressesIn } from '../text/addresses';
import { looksLikePath } from '../text/paths';
import type { Reading } from './structure';
import type { Leaf } from './leaves';

const SEARCH_HIT = /^([^\s:]{1,300}?)(?::|-\d+-)/;
const FOLDER_ENTRY = /^\[(?:FILE|DIR)\] /;
const NAME = /^(?:\S{1,40} ){0,5}\S{0,39}[^\s.!?:,;>]$/;

/** Text with no serializer behind it is free, unless the whole of it has the shape of a listing. */
export function readPlainText(text: string, isDocument: boolean): Reading {
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (isBareList(lines, isDocument)) return { fields: [...new Set(lines)].map(unnamed), prose: [] };
  const names = isDocument ? undefined : listedNames(lines);
  return { fields: searchHits(lines) ?? folderEntries(lines) ?? names ?? [], prose: [text] };
}

function unnamed(value: string): Leaf {
  return { name: '', value };
}

/** One value a line. An address among other things, or after a label, is there because somebody wrote it. */
function isBareList(lines: string[], isDocument: boolean): boolean {
  if (lines.some((line) => /[\s<]/.test(line) || isSearchHit(line))) return false;
  const addresses = lines.filter((line) => !looksLikeFile(line) && addressesIn(line).length > 0);
  return (
    addresses.length === 0 ||
    (!isDocument && addresses.length === lines.length && !lines.some((line) => /^[^:.]*:(?!\/\/)/.test(line)))
  );
}

function looksLikeFile(line: string): boolean {
  return looksLikePath(line) && !line.includes('@');
}

function isSearchHit(line: string): boolean {
  return looksLikePath(SEARCH_HIT.exec(line)?.[1] ?? '');
}

/** What grep prints: the file name is the tool's, the rest of the line is not. */
function searchHits(lines: string[]): Leaf[] | undefined {
  if (!lines.every((line) => line === '--' || isSearchHit(line))) return undefined;
  const files = new Set(lines.flatMap((line) => SEARCH_HIT.exec(line)?.[1] ?? []));
  return [...files].filter((file) => addressesIn(file).length === 0).map(unnamed);
}

/** What MCP's file server prints. */
function folderEntries(lines: string[]): Leaf[] | undefined {
  if (!lines.every((line) => FOLDER_ENTRY.test(line))) return undefined;
  const names = lines.map((line) => line.replace(FOLDER_ENTRY, ''));
  return names.filter((name) => addressesIn(name).length === 0).map(unnamed);
}

/** One short name a line, perhaps after a caption. A single sentence or address makes all of it free text. */
function listedNames([first = '', ...rest]: string[]): Leaf[] | undefined {
  const names = [first.replace(/^[^:.!?]{1,60}:\s*/, ''), ...rest].filter(Boolean);
  const isName = (name: string): boolean =>
    NAME.test(name) && !name.includes(': ') && /^[^\p{Ll}\d]/u.test(name) && addressesIn(name).length === 0;
  return names.every(isName) ? names.map(unnamed) : undefined;
}
