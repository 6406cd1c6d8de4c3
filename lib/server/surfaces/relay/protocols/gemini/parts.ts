import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { isObject, type Json, objectOf, objectsOf, stringOf } from '../json';
import type { ToolResult } from '../protocol';

export const partsOf = (content: unknown): Json[] => objectsOf(objectOf(content).parts);

export const isCall = ({ functionCall }: Json): boolean => isObject(functionCall);

/** A call that had no `args` gets none for nothing. */
export function withArguments(part: Json, args: Json): Json {
  const call = objectOf(part.functionCall);
  return { ...part, functionCall: call.args || Object.keys(args).length > 0 ? { ...call, args } : call };
}

export const isModels = ({ role }: Json): boolean => /^(?:model|assistant)$/i.test(stringOf(role));

/** What was said, which leaves out the summaries of thoughts. */
export const wordsOf = (parts: Json[]): string[] =>
  parts.flatMap(({ text, thought }) => (typeof text === 'string' && !thought ? text : []));

/**
 * Gives the calls of one turn their ids. Gemini's own are optional, and clients drop them or make up others, so a call
 * is known by what it says. The ids are short, which marks them as unique only in their place in a conversation.
 */
export function callNamer(): (call: Json) => string {
  const counts = new Map<string, number>();
  return ({ name, args }) => {
    const digest = hash('sha256', stringify([name, args ?? {}]), 'hex').slice(0, 12);
    const count = (counts.get(digest) ?? 0) + 1;
    counts.set(digest, count);
    return `${digest}-${count}`;
  };
}

const HOSTED_NAMES = new Map<unknown, string>([
  ['URL_CONTEXT', 'web_fetch'],
  ['GOOGLE_MAPS', 'google_maps'],
  ['FILE_SEARCH', 'file_search'],
]);

export function hostedResult({ codeExecutionResult, toolResponse }: Json): ToolResult[] {
  if (codeExecutionResult)
    return [{ role: 'result', toolName: 'code_execution', output: objectOf(codeExecutionResult).output }];
  if (!isObject(toolResponse)) return [];
  const toolName = HOSTED_NAMES.get(toolResponse.toolType ?? toolResponse.tool_type) ?? 'web_search';
  return [{ role: 'result', toolName, output: toolResponse.response }];
}
