import { Ajv, type ErrorObject, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats, { type FormatName } from 'ajv-formats';
import canonicalize from 'canonicalize';
import type { JsonObject } from './json-path';
import { redactAndCut } from './redact';
import { compileRegex } from './regex';

export interface InputSchema {
  /** Says what is wrong, never quoting a value. */
  check(args: JsonObject): string | undefined;
  /** Patterns that need a backtracking engine, and so are not enforced. */
  unchecked_patterns: string[];
}

/** The library checks these in linear time. Other formats are annotations. */
const FORMATS: FormatName[] = ['date', 'time', 'date-time', 'uuid', 'ipv4', 'email', 'uri'];

function describe({ instancePath, message, params }: ErrorObject): string {
  const { additionalProperty } = params as { additionalProperty?: string };
  const field = `arguments${instancePath.replaceAll('/', '.')}`;
  return redactAndCut(`${field} ${message}${additionalProperty ? ` (${additionalProperty})` : ''}`, 300);
}

export function compileSchema({ $schema, $async: _async, ...schema }: JsonObject): InputSchema {
  const unchecked = new Set<string>();
  const regExp = (pattern: string): { test(text: string): boolean; toString(): string } => {
    try {
      return { test: compileRegex(pattern).test, toString: () => pattern };
    } catch {
      unchecked.add(pattern);
      return { test: () => true, toString: () => pattern };
    }
  };
  const options: Options = {
    strict: false,
    logger: false,
    // Compiling the meta-schema costs far more than the schema; keywords of the wrong type are still refused.
    meta: false,
    validateSchema: false,
    ownProperties: true,
    code: { regExp: Object.assign(regExp, { code: 're2' }) },
  };
  const ajv =
    /2019-09|2020-12/.test(String($schema)) || JSON.stringify(schema).includes('"prefixItems"')
      ? new Ajv2020(options)
      : new Ajv(options);
  addFormats(ajv, { mode: 'fast', formats: FORMATS });
  // The built-in keyword compares every pair of items.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    error: { message: 'must not have duplicate items' },
    validate: (unique: boolean, items: unknown[]) => !unique || new Set(items.map(canonicalize)).size === items.length,
  });
  try {
    const validate = ajv.removeKeyword('id').compile(schema);
    return {
      check: (args) => (validate(args) ? undefined : (validate.errors?.slice(0, 3).map(describe).join('; ') ?? '')),
      unchecked_patterns: [...unchecked],
    };
  } catch (error) {
    throw new Error(`is not a JSON Schema that can be checked: ${(error as Error).message}`, { cause: error });
  }
}
