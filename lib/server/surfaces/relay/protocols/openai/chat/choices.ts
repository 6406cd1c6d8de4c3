import { randomUUID } from 'node:crypto';
import { applyOutcomes, endsCleanly, hasBegun, noticeOf, readArguments, writeArguments } from '../../calls';
import { isObject, objectOf, stringOf, textOf, type Json } from '../../json';
import type { Outcome, ToolCall, HistoryItem } from '../../protocol';
import { nameOf } from './request';

/** One of a reply's `n` alternatives. A legacy `function_call` is listed as a call of type `legacy`. */
export interface Choice {
  text: string;
  /** The fields in which a provider gives the model's reasoning, and wants it back. */
  reasoning: Json;
  calls: Json[];
  finishReason: unknown;
  cutShort: boolean;
}

/** What a choice becomes once its calls are judged. */
interface Ending {
  /** The `tool_calls` or `function_call` field, if any call is left. */
  fields: { tool_calls?: Json[]; function_call?: unknown };
  /** Text to append to the content. */
  notice: string;
  finishReason: unknown;
}

export function withId(call: Json): Json {
  return stringOf(call.id) ? call : { ...call, id: `call_${randomUUID().replaceAll('-', '')}` };
}

export const legacyCall = (call: Json): Json => ({ type: 'legacy', id: call.name, function: call });

const payloadOf = (call: Json): unknown => objectOf(call.function).arguments ?? objectOf(call.custom).input;

/** Some providers fill the fields for calls with blanks when there is none. */
export const isCall = (call: Json): boolean =>
  nameOf(call) !== '' || hasBegun(payloadOf(call)) || !['', 'function', 'legacy'].includes(stringOf(call.type));

function readCall(call: Json, cutShort: boolean): ToolCall {
  const type = stringOf(call.type) || (isObject(call.custom) ? 'custom' : 'function');
  const id = stringOf(call.id);
  if (type === 'custom') {
    const { name, input } = objectOf(call.custom);
    return { id, type, name: stringOf(name) || type, arguments: cutShort ? undefined : { input: stringOf(input) } };
  }
  const text = objectOf(call.function).arguments;
  const readable = (type === 'function' || type === 'legacy') && nameOf(call) !== '' && (!cutShort || hasBegun(text));
  return { id, type, name: nameOf(call) || type, arguments: readable ? readArguments(text) : undefined };
}

export function callsOf({ calls, cutShort }: Choice): ToolCall[] {
  const reached = cutShort ? calls.findLastIndex((call) => hasBegun(payloadOf(call))) : calls.length;
  return calls.map((call, position) => readCall(call, position >= reached));
}

export function withArguments(call: Json, args: Json): Json {
  const { type, name } = readCall(call, false);
  // Other fields stay: some providers sign a call and want the signature back.
  const { function: original, custom: _custom, ...rest } = call;
  if (type === 'custom') return Object.assign(rest, { type, custom: { name, input: stringOf(args.input) } });
  return Object.assign(rest, {
    type,
    function: { name, arguments: writeArguments(args, objectOf(original).arguments) },
  });
}

export function callFields(calls: Json[]): Ending['fields'] {
  const modern = calls.filter(({ type }) => type !== 'legacy');
  const legacy = calls.find(({ type }) => type === 'legacy');
  const fields: Ending['fields'] = modern.length > 0 ? { tool_calls: modern } : {};
  if (legacy) fields.function_call = legacy.function;
  return fields;
}

/** Where Gemini's thought signature is, from Google itself and through LiteLLM. */
const SIGNATURE_FIELDS = ['extra_content', 'provider_specific_fields'];

function endChoice(choice: Choice, outcomes: Outcome[]): Ending {
  const kept = applyOutcomes(choice.calls, outcomes, () => true, withArguments);
  // Gemini signs only the first call of a turn, and refuses a history whose first call is unsigned.
  for (const field of SIGNATURE_FIELDS)
    if (kept[0] && choice.calls[0]?.[field]) kept[0][field] ??= choice.calls[0][field];
  const notice = noticeOf(outcomes);
  const emptied = outcomes.length > 0 && kept.length === 0 && endsCleanly(choice.finishReason);
  return {
    fields: callFields(kept),
    notice: notice && choice.text ? `\n\n${notice}` : notice,
    finishReason: emptied ? 'stop' : choice.finishReason,
  };
}

export function endChoices(choices: Choice[], outcomes: Outcome[]): Ending[] {
  let start = 0;
  return choices.map((choice) => endChoice(choice, outcomes.slice(start, (start += choice.calls.length))));
}

export function historyOfChoices(choices: Choice[], outcomes: Outcome[]): HistoryItem[] {
  return endChoices(choices, outcomes).map(({ notice }, position) => ({
    role: 'assistant',
    text: textOf(choices[position]?.text) + notice,
  }));
}
