import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import type { OutputKind } from '../../model/profile';
import { isObject, readJson } from '../../values/json-path';
import { joinAll } from '../text/lists';
import { droppedFromJson, droppedWords } from './dropped';
import { type Leaf, leavesOf } from './leaves';
import { readPlainText } from './plain-text';
import { readPythonRepr } from './python-repr';
import { readHeaders, readTable } from './records';

/** Parsing YAML or a table is slow; a longer document is read as free text, which vouches for nothing. */
const MAX_PARSED_LENGTH = 256 * 1024;
/** "Found 2 orders:" */
const CAPTION = /^[^\n:]{1,60}:[ \r]*\n\s*/;
const YAML_OPENING = /^(?:---\r?\n)?(?:- |[a-z_][\w-]{0,63}:\s)/;
const PRINTED_LIST = /^\[(?:['"][^\s'"]+['"](?:, ?|\]$))+$/;
const MACHINE_KEY = /^[a-z_][\w.-]*$/;
const NESTED_TOO_DEEP = /(?:[[{] ?){64}|(?:- ){64}/;

export interface Reading {
  fields: Leaf[];
  /** Text that is free whatever its length. */
  prose: string[];
  /** People type such shapes too, so only a tool that is known to return records is believed. */
  isLoose?: boolean;
  /** The text that the tool wrote, where no serializer did. */
  printout?: string;
}

/**
 * Splits a result into fields and free text. Only the outermost layer is the tool's own: a string inside it
 * is never parsed again, so text that imitates JSON or YAML stays text.
 */
export function readStructure(output: unknown, kind: OutputKind | undefined): Reading[] {
  // Python's MCP servers wrap a returned string like this.
  const text = isObject(output) && Object.keys(output).length === 1 ? output.result : output;
  if (typeof text === 'string') return readText(text.trim(), kind);
  const blocks = isObject(output) ? output.content : output;
  if (!Array.isArray(blocks) || !blocks.some(isTextBlock)) return [{ fields: leavesOf(output), prose: [] }];
  // MCP and the model providers wrap a tool's output in content blocks.
  const rest = [blocks.filter((block) => !isTextBlock(block)), isObject(output) ? { ...output, content: null } : null];
  return [
    ...blocks.filter(isTextBlock).flatMap((block) => readText(block.text.trim(), kind)),
    { fields: leavesOf(rest), prose: [] },
  ];
}

function isTextBlock(block: unknown): block is { text: string } {
  return (
    isObject(block) &&
    block.type === 'text' &&
    typeof block.text === 'string' &&
    Object.keys(block).every((key) => BLOCK_KEYS.has(key))
  );
}

const BLOCK_KEYS = new Set(['type', 'text', 'annotations', '_meta', 'cache_control', 'citations']);

/** A proxy may print the whole answer of the server behind it. */
function isEnvelope(value: unknown): boolean {
  return isObject(value) && Array.isArray(value.content) && value.content.some(isTextBlock);
}

function readText(text: string, kind: OutputKind | undefined): Reading[] {
  const json = readJson(text);
  if (json && isEnvelope(json))
    return [...readStructure(json, kind), { fields: [], prose: droppedFromJson(text, json, leavesOf(json)) }];
  if (kind === 'documents') return [readPlainText(text, true)];
  const fields = json === undefined ? readPythonRepr(text) : leavesOf(json);
  if (fields) return [parsed(text, fields, json)];
  const records = text.length <= MAX_PARSED_LENGTH ? readRecords(text) : undefined;
  return [records && !records.isLoose ? records : { ...(records ?? readPlainText(text, false)), printout: text }];
}

const isFlat = (record: object): boolean =>
  isObject(record) && Object.values(record).every((part) => typeof part !== 'object');

function readRecords(text: string): Reading | undefined {
  const yaml = readYaml(text);
  // Front matter and notes are flat. A list of records, or a record with parts, comes from a serializer.
  if (yaml) return { ...parsed(text, leavesOf(yaml)), isLoose: isFlat(yaml) };
  const caption = CAPTION.exec(text)?.[0] ?? '';
  const body = text.slice(caption.length);
  const json = readJson(body.startsWith('{"') ? `[${body.replace(/\}\r?\n\{/g, '},{')}]` : body);
  if (json !== undefined) return { ...parsed(text, leavesOf(json)), isLoose: caption !== '' };
  const reading = readHeaders(body) ?? readTable(body);
  return reading && { ...reading, prose: [caption, ...reading.prose], isLoose: true };
}

/** A field may hold a printed list of plain values. Whoever could fill that could fill the field with one of them. */
function withListedItems(leaf: Leaf): Leaf[] {
  const items = PRINTED_LIST.test(leaf.value) ? readPythonRepr(leaf.value) : undefined;
  return items?.map(({ value }) => ({ ...leaf, value })) ?? [leaf];
}

/** `json` is given if the whole text was parsed as that. */
function parsed(text: string, fields: Leaf[], json?: object): Reading {
  const prose = json ? droppedFromJson(text, json, fields) : droppedWords(text, fields);
  return { fields: joinAll(fields.map(withListedItems)), prose };
}

/** Much prose happens to be valid YAML, so only what a serializer would write counts. */
function readYaml(text: string): object | undefined {
  if (!YAML_OPENING.test(text) || NESTED_TOO_DEEP.test(text)) return undefined;
  try {
    const document = parseDocument(text, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'silent',
    });
    const records = isSeq(document.contents) ? document.contents.items : [document.contents];
    const keys = records.flatMap((record) => (isMap(record) ? record.items.map((pair) => pair.key) : []));
    if (document.errors.length > 0 || !keys.every((key) => isScalar(key) && MACHINE_KEY.test(String(key.value))))
      return undefined;
    return document.toJS({ maxAliasCount: 0 }) as object;
  } catch {
    return undefined;
  }
}
