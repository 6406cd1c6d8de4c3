import { z } from 'zod';
import { carriedCallSchema, evaluateRequestSchema, type EvaluateRequest } from '@/lib/contracts/decisions';
import { ApiError, type FieldProblem } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { refuseRepeatedFields } from '@/lib/contracts/repeated-fields';
import { assertSound, validate } from '@/lib/contracts/validate';
import { readArguments } from '@/lib/engine/checks/observe';
import { callersName, type Finding, malformed } from '@/lib/engine/model/finding';
import { redactAndCut } from '@/lib/engine/redaction/redact';
import { isObject, type JsonObject } from '@/lib/engine/values/json-path';
import type { Work } from '@/lib/server/decision/work';
import { parseExactJson, withIntegersAsText } from '@/lib/server/platform/exact-json';
import { isPacked, type MaybePacked, packIfLarge, unpack } from '@/lib/server/platform/threads/packed';

export interface ReadCall {
  call: EvaluateRequest;
  flaw?: Finding;
  /** The arguments as sent, if they hold integers that the engine gets as text. */
  exact?: MaybePacked<JsonObject>;
}

/** Every call is checked, so it pays to generate the code that does it. */
const compiled = { request: z.compile(evaluateRequestSchema), carried: z.compile(carriedCallSchema) };

function flawOf(code: 'invalid_arguments' | 'invalid_call', label: string, error: unknown): Finding {
  if (!(error instanceof ApiError)) throw error;
  const problems = (error.details as FieldProblem[] | undefined)?.map(
    ({ field, message }) => `${field.replace(/(?<=^arguments\.)[^]+/, callersName)}: ${message}`,
  );
  return malformed(code, label, redactAndCut(problems?.join('; ') ?? error.message, 300));
}

function withArguments(call: EvaluateRequest, exact: JsonObject): ReadCall {
  const args = withIntegersAsText(exact);
  if (args === call.arguments) return { call };
  return { call: { ...call, arguments: args }, exact: args === exact ? undefined : exact };
}

function parseObjectText(text: string): JsonObject | undefined {
  const parsed = readArguments(text);
  if (!parsed || text.trim() === '') return parsed;
  assertSound(parsed, 'arguments');
  refuseRepeatedFields(text, 'arguments');
  return parseExactJson(text) as JsonObject;
}

/** Arguments in a string are a model's writing, so what is wrong with them is a verdict and not an HTTP error. */
function parseArguments(call: EvaluateRequest, isUnchecked = false): ReadCall {
  try {
    if (isUnchecked) assertSound(call.arguments, 'arguments');
    const parsed = typeof call.arguments === 'string' ? parseObjectText(call.arguments) : call.arguments;
    return isObject(parsed) ? withArguments(call, parsed) : { call };
  } catch (error) {
    return { call, flaw: flawOf('invalid_arguments', 'Invalid arguments', error) };
  }
}

/** Throws the 400 that names the field. */
export function readCall(sent: unknown): ReadCall {
  assertSound(sent);
  return parseArguments(validate(compiled.request, sent));
}

function readCarriedCall(sent: unknown): ReadCall {
  assertSound(sent);
  return parseArguments(validate(compiled.carried, sent));
}

/** For a call from a model's reply, whose arguments are the model's writing although they have been parsed. */
export function readModelsCall({ arguments: args, ...sent }: EvaluateRequest): ReadCall {
  const read = readCallOrFlaw(sent);
  return read.flaw ? read : parseArguments({ arguments: args, ...read.call }, true);
}

function storable(text: unknown): string | undefined {
  return typeof text === 'string'
    ? text.slice(0, LIMITS.idLength).replaceAll('\0', '\ufffd').toWellFormed() || undefined
    : undefined;
}

/** For a call among others, or one that another protocol carried: a malformed one is denied, and logged with what can be read of it. */
export function readCallOrFlaw(sent: unknown, read = readCarriedCall): ReadCall {
  try {
    return read(sent);
  } catch (error) {
    const { tool_name, run_id, call_id } = isObject(sent) ? sent : ({} as Record<string, unknown>);
    const call = {
      tool_name: storable(tool_name) ?? '(unnamed)',
      run_id: storable(run_id),
      call_id: storable(call_id),
    };
    return { call, flaw: flawOf('invalid_call', 'Malformed call', error) };
  }
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null || isPacked(value)) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

function cutBelow(levels: number, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (levels === 0) return [];
  if (Array.isArray(value)) return value.map((child) => cutBelow(levels - 1, child));
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, cutBelow(levels - 1, child)]));
}

/** Very deep arguments cannot cross threads. Cut just past the limit, they are refused for the same reason. */
export function fitToPost(args: unknown): unknown {
  return isDeeperThan(LIMITS.nestingDepth, args) ? cutBelow(LIMITS.nestingDepth, args) : args;
}

/** For the way back from another thread. */
export function packCall(read: ReadCall): ReadCall {
  const args = packIfLarge(read.call.arguments);
  if (args === read.call.arguments) return read;
  return { ...read, call: { ...read.call, arguments: args }, exact: read.exact && packIfLarge(read.exact) };
}

export const readLargeCall: Work<{ call: EvaluateRequest; isModels: boolean }, ReadCall> = {
  name: 'read a call',
  run({ call, isModels }) {
    const sent = { ...call, arguments: unpack(call.arguments) };
    return packCall(isModels ? readModelsCall(sent) : readCallOrFlaw(sent));
  },
};
