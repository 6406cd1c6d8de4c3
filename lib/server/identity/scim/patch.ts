import { NoTarget, scimPatch, type ScimResource } from 'scim-patch';
import { z } from 'zod';
import { validate } from '@/lib/contracts/validate';
import { expression, jsonObject, spelled, writable } from './attributes';
import { type Attributes, ScimRefusal } from './protocol';

const MAX_OPERATIONS = 1000;

const operation = z.object({
  op: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['add', 'remove', 'replace'])),
  path: z.string().nullish(),
  value: z.unknown().optional(),
});
type Operation = z.output<typeof operation>;
type Targeted = Operation & { path: string };

const patchRequest = z.object({ Operations: z.array(operation).min(1).max(MAX_OPERATIONS) });

/** Providers add `display` and `$ref`, which must not keep a member from being found. */
export const memberList = z.array(z.object({ value: z.string() }));

/** The library follows a path into inherited properties, where a write would change every object in the process. */
function refuseInherited(path: string): void {
  const words = path.replace(/"[^"]*"/g, '').split(/[^\w$]+/);
  const isInherited = (word: string): boolean =>
    word === 'prototype' || [Object, Array, String, Number].some(({ prototype }) => word in prototype);
  if (words.some(isInherited)) throw new ScimRefusal('invalidPath', `${path} is not an attribute.`);
}

/** An object sets each of its attributes, whose names may themselves be paths. */
function spread({ op, path, value }: Operation): Targeted[] {
  if (path) refuseInherited(validate(z.object({ path: expression }), { path }).path);
  const fields =
    op === 'remove' || (path && spelled(path) === 'members') ? undefined : jsonObject.safeParse(value).data;
  if (!path && !fields) throw new ScimRefusal('noTarget', `This ${op} needs a path.`);
  const prefix = path ? `${path}${/^urn:.*:User$/i.test(path) ? ':' : '.'}` : '';
  if (fields) return Object.entries(fields).flatMap(([name, one]) => spread({ op, path: prefix + name, value: one }));
  return [{ op, path: spelled(path ?? ''), value }];
}

/** By id, since the library compares every member that is sent with every one that is there. */
function changeMembers(before: unknown, { op, value }: Targeted): unknown {
  const { members: sent } = validate(z.object({ members: memberList }), { members: [value].flat() });
  if (op === 'replace') return sent;
  const ids = new Set(sent.map((member) => member.value));
  const others = memberList.parse(before ?? []).filter((member) => !ids.has(member.value));
  return op === 'add' ? [...others, ...sent] : others;
}

function apply(resource: Attributes, change: Targeted): Attributes {
  const { op, path, value } = change;
  if (path === 'members' && value != null) return { ...resource, members: changeMembers(resource.members, change) };
  if (op !== 'remove' && value === undefined)
    throw new ScimRefusal('invalidSyntax', `The ${op} of ${path} needs a value.`);
  // Removing from a list that is absent is no fault.
  const list = /^(\w+)\[/.exec(path)?.[1];
  const document = { ...(list && { [list]: [] }), ...resource } as unknown as ScimResource;
  try {
    const step = op === 'remove' || value === null ? { op: 'remove' as const, path } : { op, path, value };
    return scimPatch(document, [step]) as unknown as Attributes;
  } catch (error) {
    throw new ScimRefusal(error instanceof NoTarget ? 'noTarget' : 'invalidPath', `Cannot ${op} ${path}.`);
  }
}

export function readPatch(body: Attributes): (before: Attributes) => Attributes {
  const changes = validate(patchRequest, body).Operations.flatMap(spread);
  return (before) => writable(changes.reduce(apply, structuredClone(before)));
}
