import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { isRecord, leavesOf, readJson } from './leaves';
import { readPlainText } from './plain-text';
import { readPythonRepr } from './python-repr';
import { readHeaders, readTable } from './records';
import type { ToolName } from './tool-names';
import type { Leaf } from './types';
import { isSentence } from './words';

/** Parsing YAML or a table is slow; a longer document is read as free text, which vouches for nothing. */
const MAX_PARSED_LENGTH = 256 * 1024;
/** "Found 2 orders:" */
const CAPTION = /^[^\n:]{1,60}:[ \r]*\n\s*/;
const YAML_OPENING = /^(?:---\r?\n)?(?:- |[a-z_][\w-]{0,63}:\s)/;
const MACHINE_KEY = /^[a-z_][\w.-]*$/;
const NESTED_TOO_DEEP = /(?:[[{] ?){64}|(?:- ){64}/;

export interface Reading {
  fields: Leaf[];
  /** Text that is free whatever its length. */
  prose: string[];
  /** The text as a program printed it, where it may point at files. */
  printed?: string;
}

/**
 * Splits a result into fields and free text. Only the outermost layer is the tool's own: a string inside it
 * is never parsed again, so text that imitates JSON or YAML stays text.
 */
export function readStructure(output: unknown, tool: ToolName): Reading[] {
  // Python's MCP servers wrap a returned string like this.
  const text = isRecord(output) && Object.keys(output).length === 1 ? output.result : output;
  if (typeof text === 'string') return [readSerialized(text.trim(), tool)];
  const blocks = isRecord(output) ? output.content : output;
  if (!Array.isArray(blocks) || !blocks.some(isTextBlock)) return [{ fields: leavesOf(output), prose: [] }];
  // MCP and the model providers wrap a tool's output in content blocks.
  const rest = [blocks.filter((block) => !isTextBlock(block)), isRecord(output) ? { ...output, content: null } : null];
  return [
    ...blocks.filter(isTextBlock).map((block) => readSerialized(block.text.trim(), tool)),
    { fields: leavesOf(rest), prose: [] },
  ];
}

function isTextBlock(block: unknown): block is { text: string } {
  return (
    isRecord(block) &&
    block.type === 'text' &&
    typeof block.text === 'string' &&
    Object.keys(block).every((key) => BLOCK_KEYS.has(key))
  );
}

const BLOCK_KEYS = new Set(['type', 'text', 'annotations', '_meta', 'cache_control', 'citations']);

function readSerialized(text: string, tool: ToolName): Reading {
  const fields = readJson(text) ?? readPythonRepr(text);
  if (fields) return parsed(text, fields);
  // Notes, front matter and bullets all look like records. In a document that says something, they are its author's.
  const mayHoldRecords = text.length <= MAX_PARSED_LENGTH && !(tool.relaysDocuments && isSentence(text));
  return (mayHoldRecords ? readRecords(text) : undefined) ?? { ...readPlainText(text), printed: text };
}

function readRecords(text: string): Reading | undefined {
  const caption = CAPTION.exec(text)?.[0] ?? '';
  const body = text.slice(caption.length);
  const fields =
    readYaml(text) ?? (body.startsWith('{"') ? readJson(`[${body.replace(/\}\r?\n\{/g, '},{')}]`) : readJson(body));
  if (fields) return parsed(text, fields);
  const reading = readHeaders(body) ?? readTable(body);
  return reading && { ...reading, prose: [caption, ...reading.prose] };
}

/** A parser drops comments and repeated keys, which the model still reads. */
function parsed(text: string, fields: Leaf[]): Reading {
  return { fields, prose: droppedWords(text, fields) };
}

/** Much prose happens to be valid YAML, so only what a serializer would write counts. */
function readYaml(text: string): Leaf[] | undefined {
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
    return leavesOf(document.toJS({ maxAliasCount: 0 }));
  } catch {
    return undefined;
  }
}

const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)/g;
const LONG_WORD = /(?<![\w\\])[A-Za-z0-9]{2,}(?![\w\\])/g;
const LITERALS = new Set(['true', 'false', 'null']);

/** The whole text, if it has a word that none of its parsed values has. */
function droppedWords(text: string, fields: Leaf[]): string[] {
  const values = fields.map(({ value }) => value).join('\n');
  const kept = new Set(values.replace(ESCAPE, ' ').match(/[A-Za-z0-9]+/g));
  const dropped = (text.match(LONG_WORD) ?? []).some(
    (word) => !kept.has(word) && !LITERALS.has(word) && !/^\d+$/.test(word),
  );
  return dropped ? [text] : [];
}
