import { writeJson } from '@/lib/server/platform/exact-json';
import { noticeOf } from '../../calls';
import { isObject, type Json, objectOf, objectsOf, stringOf, textOf } from '../../json';
import type { HistoryItem, Outcome, ToolCall, ToolResult } from '../../protocol';

export const isCall = ({ toolUse }: Json): boolean => Boolean(toolUse) && objectOf(toolUse).type !== 'server_tool_use';

export function readCall({ toolUse }: Json): ToolCall {
  const { toolUseId, name, input } = objectOf(toolUse);
  return {
    id: stringOf(toolUseId),
    type: 'toolUse',
    name: stringOf(name) || 'toolUse',
    arguments: isObject(input) ? input : undefined,
  };
}

export const withArguments = (block: Json, input: Json): Json => ({
  ...block,
  toolUse: { ...objectOf(block.toolUse), input },
});

export function noticeBlocks(outcomes: Outcome[]): Json[] {
  const text = noticeOf(outcomes);
  return text ? [{ text }] : [];
}

export const textsIn = (blocks: Json[]): string[] =>
  blocks.flatMap(
    ({ text, citationsContent, guardContent }) =>
      stringOf(text) ||
      textOf(objectOf(citationsContent).content) ||
      stringOf(objectOf(objectOf(guardContent).text).text) ||
      [],
  );

export function historyOfBlocks(blocks: Json[], outcomes: Outcome[]): HistoryItem[] {
  return [{ role: 'assistant', text: textsIn([...blocks, ...noticeBlocks(outcomes)]).join('\n') }];
}

const TEXT_FORMAT = /^(?:txt|md|csv|html)$/;

/** The text of a block from outside the conversation. Undefined for a document that Sluice cannot read. */
export function outsideText({ text, json, document, searchResult }: Json): string | undefined {
  if (json !== undefined) return writeJson(json);
  if (!document) return stringOf(text) || textOf(objectOf(searchResult).content);
  const { format, source } = objectOf(document);
  const { text: whole, content, bytes } = objectOf(source);
  if (whole ?? content) return textOf(whole ?? content);
  return bytes && TEXT_FORMAT.test(stringOf(format)) ? Buffer.from(stringOf(bytes), 'base64').toString() : undefined;
}

export function readResult({ toolUseId, content, status }: Json): ToolResult {
  const texts = objectsOf(content).map(outsideText);
  return {
    role: 'result',
    callId: stringOf(toolUseId),
    output: texts.filter(Boolean).join('\n'),
    unread: texts.includes(undefined),
    failed: status === 'error',
  };
}

/** A result within a reply is that of a tool which the provider ran. */
export function hostedResult({ toolResult }: Json): ToolResult[] {
  if (!isObject(toolResult)) return [];
  return [
    { ...readResult(toolResult), callId: undefined, toolName: stringOf(toolResult.type).replace(/_result$/, '') },
  ];
}
