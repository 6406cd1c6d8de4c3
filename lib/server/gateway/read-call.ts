import { evaluateRequestSchema, type EvaluateRequest } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { assertSound, validate } from '@/lib/contracts/validate';
import { builtIn, type Finding } from '@/lib/engine/finding';
import { isObject } from '@/lib/engine/json-path';
import { readArguments } from '@/lib/engine/observe';
import { redactAndCut } from '@/lib/engine/redact';

export interface ReadCall {
  call: EvaluateRequest;
  flaw?: Finding;
}

function flawOf(code: 'invalid_arguments' | 'invalid_call', label: string, error: unknown): Finding {
  if (!(error instanceof ApiError)) throw error;
  return builtIn(code, 'deny', label, redactAndCut(error.message, 300));
}

/** Arguments in a string are a model's writing, so what is wrong with them is a verdict and not an HTTP error. */
function parseArguments(call: EvaluateRequest): ReadCall {
  const parsed = typeof call.arguments === 'string' ? readArguments(call.arguments) : undefined;
  if (!parsed) return { call };
  try {
    assertSound(parsed, 'arguments');
    return { call: { ...call, arguments: parsed } };
  } catch (error) {
    return { call, flaw: flawOf('invalid_arguments', 'Invalid arguments', error) };
  }
}

/** Throws the 400 that names the field. */
export function readCall(sent: unknown): ReadCall {
  assertSound(sent);
  return parseArguments(validate(evaluateRequestSchema, sent));
}

function storable(text: unknown): string | undefined {
  return typeof text === 'string'
    ? text.slice(0, LIMITS.idLength).replaceAll('\0', '\ufffd').toWellFormed() || undefined
    : undefined;
}

/** For a call among others, or one from a model: a malformed one is denied, and logged with what can be read of it. */
export function readCallOrFlaw(sent: unknown): ReadCall {
  try {
    return readCall(sent);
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
