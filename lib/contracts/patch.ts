import canonicalize from 'canonicalize';
import { z } from 'zod';

type Clearable<Shape extends z.ZodRawShape> = { [Field in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Field]>> };

/** The body of a PATCH: a field that is sent replaces the stored one whole, and null removes it. */
export function patchOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Clearable<Shape>, z.core.$strict> {
  const fields = Object.entries(shape).map(([name, schema]) => [name, z.optional(z.nullable(schema))]);
  return z.strictObject(Object.fromEntries(fields) as Clearable<Shape>);
}

export function applyPatch(stored: object, patch: object): Record<string, unknown> {
  const sent = Object.entries(patch).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    Object.entries({ ...stored, ...Object.fromEntries(sent) }).filter(([, value]) => value != null),
  );
}

/** The smallest patch that turns `before` into `after`. */
export function patchBetween(before: object, after: object): Record<string, unknown> {
  const [from, to] = [before, after] as [Record<string, unknown>, Record<string, unknown>];
  const changed = Object.keys({ ...from, ...to }).filter((field) => !sameJson(from[field], to[field]));
  return Object.fromEntries(changed.map((field) => [field, to[field] ?? null]));
}

/** Whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  return canonicalize(a) === canonicalize(b);
}

/** With every object's keys as PostgreSQL orders them, shortest first, so that a diff shows only what differs. */
export function inStoredOrder<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(inStoredOrder) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).sort(([a], [b]) => a.length - b.length || (a < b ? -1 : 1));
  return Object.fromEntries(fields.map(([name, field]) => [name, inStoredOrder(field)])) as Value;
}
