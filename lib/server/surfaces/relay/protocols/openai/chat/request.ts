import { writeJson } from '@/lib/server/platform/exact-json';
import { documentsIn, withDocuments } from '../../attachments';
import { definitionsOf, offerOf } from '../../calls';
import type { Failure } from '../../failure';
import { isObject, objectOf, objectsOf, omit, stringOf, textOf, textsOf, type Json } from '../../json';
import { oncePerEntry } from '../../once';
import type { OfferFilter, HistoryItem } from '../../protocol';

function historyOf(message: Json): HistoryItem[] {
  const text = textOf(message.content);
  switch (message.role) {
    case 'system':
    case 'developer':
      return [...documentsIn(message.content), { role: 'system', text }];
    case 'user':
      return [...documentsIn(message.content), { role: 'user', text, blocks: textsOf(message.content) }];
    case 'assistant':
      return [
        { role: 'assistant', text },
        ...objectsOf(message.tool_calls).map((call): HistoryItem => ({
          role: 'call',
          callId: stringOf(call.id),
          toolName: nameOf(call),
        })),
      ];
    case 'function':
      // The legacy form has no call ids; the function's name stands in for one.
      return [{ role: 'result', callId: stringOf(message.name), toolName: stringOf(message.name), output: text }];
    default:
      return [{ role: 'result', callId: stringOf(message.tool_call_id), ...withDocuments(message.content) }];
  }
}

const knownHistoryOf = oncePerEntry(historyOf);

export const readHistory = (request: Json): HistoryItem[] => objectsOf(request.messages).flatMap(knownHistoryOf);

export const nameOf = (tool: Json): string => stringOf(objectOf(tool.function ?? tool.custom).name);

function keepTool(tool: Json, filter: OfferFilter): boolean {
  const type = tool.type ?? 'function';
  if (type === 'function' || type === 'custom') return filter.keep(offerOf(tool[type], 'parameters'));
  filter.uninspectable(`tools of type "${stringOf(type)}"`);
  return true;
}

/** A choice that names a removed tool would make the provider refuse the request. */
function narrowChoice(choice: unknown, kept: Json[]): unknown {
  if (!isObject(choice)) return choice;
  const names = new Set(kept.map(nameOf));
  if (choice.type !== 'allowed_tools') return names.has(nameOf(choice)) ? choice : 'none';
  const allowed = objectOf(choice.allowed_tools);
  const tools = objectsOf(allowed.tools).filter((tool) => names.has(nameOf(tool)));
  return tools.length > 0 ? { ...choice, allowed_tools: { ...allowed, tools } } : 'none';
}

function filterTools(request: Json, filter: OfferFilter): Json {
  const offered = definitionsOf(request.tools, 'tools');
  const tools = offered.filter((tool) => keepTool(tool, filter));
  if (tools.length === offered.length) return request;
  if (tools.length === 0) return omit(request, 'tools', 'tool_choice', 'parallel_tool_calls');
  return { ...request, tools, tool_choice: narrowChoice(request.tool_choice, tools) };
}

function filterFunctions(request: Json, filter: OfferFilter): Json {
  const offered = definitionsOf(request.functions, 'functions');
  const functions = offered.filter((definition) => filter.keep(offerOf(definition, 'parameters')));
  if (functions.length === offered.length) return request;
  if (functions.length === 0) return omit(request, 'functions', 'function_call');
  const choice = request.function_call;
  const lost = isObject(choice) && !functions.some(({ name }) => name === choice.name);
  return { ...request, functions, function_call: lost ? 'none' : choice };
}

export function filterOffers(request: Json, filter: OfferFilter): Json {
  return filterFunctions(filterTools(request, filter), filter);
}

/** A stream reports usage only when asked to. */
export function prepare(request: Json): Json {
  if (request.stream !== true) return request;
  const { stream_options, ...rest } = request;
  return Object.assign(rest, { stream_options: Object.assign({}, objectOf(stream_options), { include_usage: true }) });
}

/** Servers that check a request against a schema answer 422, often in a form that has no message. */
export function withoutAdditions(sent: Json, request: Json, { status, message, fields }: Failure): Json | undefined {
  if (objectOf(sent.stream_options).include_usage === objectOf(request.stream_options).include_usage) return undefined;
  const isNamed = /stream_?options|include_?usage/i.test(message + writeJson(fields ?? {}));
  return isNamed || status === 422 ? { ...sent, stream_options: request.stream_options ?? undefined } : undefined;
}
