import { z } from 'zod';
import type { Endpoint } from '@/lib/contracts/endpoint';
import { invalidField } from '@/lib/contracts/errors';
import { assertSound, fieldName, unknownField, validate, validateIgnoringNulls } from '@/lib/contracts/validate';
import type { Incoming } from './message';
import { readJson } from './read-json';

const NO_FIELDS = z.strictObject({});

/** Probes and identity providers add what they like to the public routes that declare nothing. */
const isForeign = ({ access, unchecked }: Endpoint): boolean => access === 'public' || unchecked === 'request';

/** A filter that is ignored would widen the answer, so one that is unknown, empty or repeated is refused. */
export function readQuery(endpoint: Endpoint, request: Incoming): unknown {
  const { query: schema } = endpoint;
  if (!schema && (isForeign(endpoint) || request.query.size === 0)) return undefined;
  const { shape } = schema ?? NO_FIELDS;
  const query: Record<string, string> = {};
  for (const [name, value] of request.query) {
    const field = fieldName([name]);
    if (!Object.hasOwn(shape, name)) throw invalidField(field, unknownField(name, Object.keys(shape)));
    if (name in query) throw invalidField(field, 'is given twice; send each parameter once');
    // A loop over pages often starts with an empty cursor, which filters nothing.
    if (name === 'cursor' && value === '') continue;
    if (value.trim() === '') throw invalidField(field, 'is empty; give a value, or leave it out');
    assertSound(value, field);
    query[name] = value;
  }
  return schema && validate(schema, query);
}

export async function readBody(endpoint: Endpoint, request: Incoming): Promise<unknown> {
  const { method, body: declared, maxBodyBytes, unchecked } = endpoint;
  if (!declared && (method === 'GET' || unchecked || isForeign(endpoint))) return undefined;
  return checkBody(endpoint, await readJson(request, maxBodyBytes));
}

export function checkBody({ method, body: schema = NO_FIELDS, rawFields }: Endpoint, body: unknown): unknown {
  if (rawFields && typeof body === 'object' && body !== null) {
    for (const [field, value] of Object.entries(body)) assertSound(value, field, !rawFields.includes(field));
  } else {
    assertSound(body);
  }
  // In a PATCH, null asks for the field to be cleared.
  return method === 'POST' ? validateIgnoringNulls(schema, body) : validate(schema, body);
}
