import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { isRecord, leavesOf } from './leaves';
import { readPlainText } from './plain-text';
import { readPythonRepr } from './python-repr';
import type { Leaf } from './types';

/** Parsing YAML is slow; a longer document is read as free text, which vouches for nothing. */
const MAX_YAML_LENGTH = 256 * 1024;
const YAML_OPENING = /^(?:---\r?\n)?(?:- |[a-z_][\w-]{0,63}:\s)/;
const MACHINE_KEY = /^[a-z_][\w.-]*$/;
const NESTED_TOO_DEEP = /(?:[[{] ?){64}|(?:- ){64}/;

export interface Reading {
  fields: Leaf[];
  /** Text that is free whatever its length. */
  prose: string[];
  /** Files that the result points at, as a stack trace does. */
  locations?: string[];
}

/**
 * Splits a result into fields and free text. Only the outermost layer is the tool's own: a string inside it
 * is never parsed again, so text that imitates JSON or YAML stays text.
 */
export function readStructure(output: unknown): Reading[] {
  if (typeof output === 'string') return [readSerialized(output.trim())];
  const blocks = isRecord(output) ? output.content : output;
  if (!Array.isArray(blocks) || !blocks.some(isTextBlock)) return [{ fields: leavesOf(output), prose: [] }];
  // MCP and the model providers wrap a tool's output in content blocks.
  const rest = [blocks.filter((block) => !isTextBlock(block)), isRecord(output) ? { ...output, content: null } : null];
  return [
    ...blocks.filter(isTextBlock).map((block) => readSerialized(block.text.trim())),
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

function readSerialized(text: string): Reading {
  const fields = readJson(text) ?? readPythonRepr(text) ?? readYaml(text);
  // A parser drops comments and repeated keys, which the model still reads.
  return fields ? { fields, prose: droppedWords(text, fields) } : readPlainText(text);
}

function readJson(text: string): Leaf[] | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  try {
    return leavesOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Much prose happens to be valid YAML, so only what a serializer would write counts. */
function readYaml(text: string): Leaf[] | undefined {
  if (text.length > MAX_YAML_LENGTH || !YAML_OPENING.test(text) || NESTED_TOO_DEEP.test(text)) return undefined;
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
  const kept = new Set(fields.flatMap(({ value }) => value.replace(ESCAPE, ' ').match(/[A-Za-z0-9]+/g) ?? []));
  const dropped = (text.match(LONG_WORD) ?? []).some(
    (word) => !kept.has(word) && !LITERALS.has(word) && !/^\d+$/.test(word),
  );
  return dropped ? [text] : [];
}
