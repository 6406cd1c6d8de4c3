import { writeJson } from '@/lib/server/platform/exact-json';
import { addCounts } from '../../add-counts';
import { endsCleanly } from '../../calls';
import { isObject, objectOf, objectsOf, textOf, type Json } from '../../json';
import type { ModelReply, Outcome, Protocol } from '../../protocol';
import { typeOf } from '../../typed-answer';
import { callsOf, endChoices, isCall, legacyCall, historyOfChoices, withId, type Choice } from './choices';
import { filterOffers, prepare, readHistory, withoutAdditions } from './request';
import { ChatStream } from './stream';
import { addReasoning, entriesOfChoices, transcript } from './transcript';
import { extras, readUsage } from './usage';

function readChoice(choice: Json): Choice {
  const message = objectOf(choice.message);
  const calls = objectsOf(message.tool_calls).map(withId);
  if (isObject(message.function_call)) calls.push(legacyCall(message.function_call));
  const finishReason = choice.finish_reason;
  return {
    text: textOf(message.content),
    reasoning: addReasoning({}, message),
    calls: calls.filter(isCall),
    finishReason,
    cutShort: !endsCleanly(finishReason),
  };
}

function appendText(content: unknown, text: string): unknown {
  return Array.isArray(content) ? [...(content as unknown[]), { type: 'text', text }] : textOf(content) + text;
}

function readReply(body: Json): ModelReply {
  const sources = objectsOf(body.choices);
  const choices = sources.map(readChoice);

  function render(outcomes: Outcome[], spent?: Json): string {
    const rebuilt = endChoices(choices, outcomes).map(({ fields, notice, finishReason }, position) => {
      const source = objectOf(sources[position]);
      const { tool_calls: _calls, function_call: _call, ...message } = objectOf(source.message);
      Object.assign(message, fields);
      if (notice) message.content = appendText(message.content, notice);
      return { ...source, message, finish_reason: finishReason };
    });
    return writeJson({ ...body, choices: rebuilt, usage: addCounts(spent, body.usage) });
  }

  return {
    calls: choices.flatMap(callsOf),
    results: [],
    usage: readUsage(body),
    history: (outcomes) => historyOfChoices(choices, outcomes),
    reported: objectOf(body.usage),
    render,
    entries: (outcomes) => entriesOfChoices(choices, outcomes),
  };
}

export const chat: Protocol = {
  outputLimit: (request) => ({ tokens: request.max_completion_tokens ?? request.max_tokens, replies: request.n }),
  extras,
  readHistory,
  filterOffers,
  prepare,
  withoutAdditions,
  transcript,
  settings: ({ tools, response_format, stream_options }) => ({
    tools: Boolean(tools),
    response_format: typeOf(response_format),
    stream_options: { include_usage: objectOf(stream_options).include_usage === true },
  }),
  readReply,
  assemble: (request) => new ChatStream(request),
};
