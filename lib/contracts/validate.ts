import type { z } from 'zod';
import { isObject, type JsonObject } from '@/lib/engine/values/json-path';
import { type FieldProblem, invalidField, invalidFields } from './errors';
import { describeIssue } from './issue-messages';
import { likelyName } from './likely-name';
import { LIMITS } from './limits';

const MAX_PROBLEMS = 10;

export function fieldName(path: readonly PropertyKey[], root = ''): string {
  const name = path
    .map((part) =>
      typeof part === 'number' ? `[${part}]` : `.${String(part).slice(0, 80).toWellFormed().replaceAll('\0', '\\0')}`,
    )
    .join('');
  return (root + name).replace(/^\./, '') || 'body';
}

export function unknownField(name: string, known: readonly string[]): string {
  const meant = likelyName(name, known);
  return `is not a known field; ${meant ? `did you mean ${meant}?` : 'remove it or check its spelling'}`;
}

/** The fields of the object in which each list of unknown ones was found. Only an error map is told of that object. */
const fieldsBeside = new WeakMap<string[], string[]>();

function problemsOf(issue: z.core.$ZodIssue, root: string): FieldProblem[] {
  if (issue.code !== 'unrecognized_keys') return [{ field: fieldName(issue.path, root), message: issue.message }];
  return issue.keys.map((key) => ({
    field: fieldName([...issue.path, key], root),
    message: unknownField(key, fieldsBeside.get(issue.keys) ?? []),
  }));
}

const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys')
    fieldsBeside.set(issue.keys, Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {}));
  return describeIssue(issue);
};

/** Parses with the schema, or throws the 400 that names each field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, root = ''): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  // Parsing with an error map is slower, so only a failure pays for it.
  const { issues } = schema.safeParse(value, { error: explain }).error ?? parsed.error;
  // A misnamed field is the cause of the missing one, so it comes first.
  const isUnknown = ({ code }: z.core.$ZodIssue): number => Number(code === 'unrecognized_keys');
  issues.sort((a, b) => isUnknown(b) - isUnknown(a));
  throw invalidFields(issues.flatMap((issue) => problemsOf(issue, root)).slice(0, MAX_PROBLEMS));
}

/** Clients in some languages send null for a field that they do not set, so a null that the schema refuses is dropped. */
export function validateIgnoringNulls<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  for (const { path } of parsed.error.issues) {
    const parent = path
      .slice(0, -1)
      .reduce<unknown>((object, name) => (object as JsonObject | undefined)?.[name as string], value);
    const name = String(path.at(-1));
    if (isObject(parent) && parent[name] === null) Reflect.deleteProperty(parent, name);
  }
  return validate(schema, value);
}

interface Flaw {
  path: PropertyKey[];
  message: string;
}

function textFlaw(text: string): Flaw | undefined {
  if (text.includes('\0'))
    return { path: [], message: 'contains a NUL character; remove it, or send binary data as Base64' };
  if (!text.isWellFormed()) return { path: [], message: 'contains a lone surrogate; send well-formed Unicode' };
  return undefined;
}

function findFlaw(value: unknown, depth: number, checkText: boolean): Flaw | undefined {
  if (typeof value === 'string') return checkText ? textFlaw(value) : undefined;
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : { path: [], message: 'is too large a number; send it as a string' };
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > LIMITS.nestingDepth)
    return { path: [], message: `is nested more than ${LIMITS.nestingDepth} levels deep; flatten it` };
  const children = value as Record<string | number, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const flaw = findFlaw(key, depth, checkText) ?? findFlaw(children[key], depth + 1, checkText);
    if (flaw) return { ...flaw, path: [key, ...flaw.path] };
  }
  return undefined;
}

/** Refuses JSON that could not be stored, hashed or walked. Text that is never stored may skip `checkText`. */
export function assertSound(value: unknown, root = '', checkText = true): void {
  const flaw = findFlaw(value, 1, checkText);
  if (flaw) throw invalidField(fieldName(flaw.path.slice(0, 8), root), flaw.message);
}
