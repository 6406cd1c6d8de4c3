import { writeJson } from '@/lib/server/platform/exact-json';
import { refusal } from './failure';
import { isObject, objectOf, objectsOf, parseObject, stringOf, type Json } from './json';
import type { Offer, Outcome, RemovedCall, ToolCall } from './protocol';

/** Models write no arguments as nothing, `null` or `{}`, and some servers send an object instead of its text. */
export function readArguments(value: unknown): Json | undefined {
  if (isObject(value)) return value;
  if (value === undefined || value === null) return {};
  if (typeof value !== 'string') return undefined;
  return ['', 'null'].includes(value.trim()) ? {} : parseObject(value);
}

const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');

/** Written anew, so that a client cannot read other arguments than were judged. Only the model's spacing is kept. */
export function writeArguments(args: Json, original: unknown): string {
  const text = writeJson(args);
  if (typeof original !== 'string' || original.length <= text.length) return text;
  return withoutSpaces(original) === withoutSpaces(text) && writeJson(parseObject(original)) === text ? original : text;
}

const CLEAN_ENDING = /^(?:stop|stop_sequence|eos|eos_token|end_turn|pause_turn|tool_calls?|tool_use|function_call)$/i;

/** Any other reason for stopping may have come in the middle of a call. */
export const endsCleanly = (reason: unknown): boolean => !reason || CLEAN_ENDING.test(stringOf(reason));

/** Arguments that never began look like none at all; any other text shows by parsing whether it is whole. */
export const hasBegun = (text: unknown): boolean => isObject(text) || stringOf(text).trim() !== '';

/** What the reply says in place of its removed calls; empty when there are none. */
export function noticeOf(outcomes: Outcome[]): string {
  return outcomes.flatMap((outcome) => ('removed' in outcome && outcome.removed) || []).join('\n');
}

/** Applies the outcomes, in order, to the parts of a reply that are calls. */
export function applyOutcomes<Part>(
  parts: Part[],
  outcomes: Outcome[],
  isCall: (part: Part) => boolean,
  withArguments: (part: Part, args: Json) => Part,
): Part[] {
  let next = 0;
  return parts.flatMap((part) => {
    if (!isCall(part)) return [part];
    const outcome = outcomes[next++];
    if (!outcome || 'removed' in outcome) return [];
    return [outcome.arguments ? withArguments(part, outcome.arguments) : part];
  });
}

export function removedCalls(calls: ToolCall[], outcomes: Outcome[]): RemovedCall[] {
  return calls.flatMap(({ id, type }, at) => {
    const outcome = outcomes[at];
    return outcome && 'removed' in outcome ? { id, type, notice: outcome.removed } : [];
  });
}

/** Outcomes that keep every call. A provider refuses to take back arguments that are malformed. */
export function keepingAll(calls: ToolCall[], outcomes: Outcome[]): Outcome[] {
  return outcomes.map((outcome, at) => ('removed' in outcome ? { arguments: calls[at]?.arguments ?? {} } : outcome));
}

export function offerOf(definition: unknown, schemaField: string): Offer {
  const { name, description, [schemaField]: schema } = objectOf(definition);
  if (!stringOf(name)) throw refusal(400, 'invalid_request', 'Every tool in the request needs a name.');
  return {
    name: stringOf(name),
    description: stringOf(description) || undefined,
    input_schema: isObject(schema) ? schema : undefined,
  };
}

/** A list of tool definitions. Any other shape is refused, since a provider might still find tools in it. */
export function definitionsOf(value: unknown, field: string): Json[] {
  if (value === undefined || value === null) return [];
  const definitions = objectsOf(value);
  if (Array.isArray(value) && definitions.length === value.length) return definitions;
  throw refusal(400, 'invalid_request', `${field} must be a list of objects.`);
}
