import type { EvaluateRequest } from '@/lib/contracts/decisions';
import { ApiError, type ErrorBody } from '@/lib/contracts/errors';
import type { Key } from '@/lib/engine/model/config-types';
import { isObject, type JsonObject } from '@/lib/engine/values/json-path';
import { carryoverKey } from '@/lib/server/decision/carryovers/carryovers';
import { fitToPost } from '@/lib/server/decision/gateway/read-call';
import type { Work } from '@/lib/server/decision/work';
import { parseJson } from '@/lib/server/platform/http/read-json';
import { LARGE, packIfLarge, sizeOf, unpack } from '@/lib/server/platform/threads/packed';
import type { CodingAgent, HookEvent, ToolUse } from './coding-agent';
import { CODING_AGENTS } from './coding-agents';
import { fieldsOf } from './translate';

const MOST_FIELDS = 200;

/** `fields` are the body's, with the large ones emptied. They say how a failure has to be answered. */
export type ReadHook = { fields: JsonObject } & ({ event: HookEvent } | ErrorBody);

/** A command is looked at before it is judged, and as one string it is cheap to pass around. */
function packUse(use: ToolUse): ToolUse {
  const input = fitToPost(use.arguments);
  return { ...use, arguments: isObject(input) && typeof input.command === 'string' ? input : packIfLarge(input) };
}

function packEvent(event: HookEvent): HookEvent {
  if (event.type === 'before_tool') return { ...event, use: packUse(event.use) };
  if (event.type !== 'after_tool') return event;
  const { use, result } = event;
  const packed = { output: packIfLarge(result.output), error: packIfLarge(result.error) };
  return { ...event, use: packUse(use), result: { ...result, ...packed } };
}

export function readHook(adapter: CodingAgent, bytes: Uint8Array): ReadHook {
  const body = parseJson(bytes);
  const entries = Object.entries(fieldsOf(body)).slice(0, MOST_FIELDS);
  const fields = Object.fromEntries(entries.map(([name, value]) => [name, sizeOf(value) < LARGE ? value : {}]));
  try {
    return { fields, event: packEvent(adapter.read(body)) };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { fields, ...error.toBody() };
  }
}

export const hookBody: Work<{ bytes: Uint8Array; agentId: string }, ReadHook> = {
  name: 'read the body of a hook',
  run: ({ bytes, agentId }) => readHook(CODING_AGENTS.find(({ id }) => id === agentId) as CodingAgent, bytes),
};

/** For an agent that gives its calls no id. */
export const carryoverOfInput: Work<{ key: Key; call: EvaluateRequest }, string> = {
  name: 'name a call by its input',
  run: ({ key, call: { run_id = '', tool_name, arguments: input } }, { runtime }) =>
    carryoverKey({ runtime, key }, 'hook', run_id, JSON.stringify([tool_name, unpack(input)])),
};

export const hookWorks = [hookBody, carryoverOfInput];
