import { type Filter, filter as compileFilter, parse } from 'scim2-parse-filter';
import { z } from 'zod';
import { SCIM_PATH } from '@/lib/contracts/scim';
import { assertSound, validate } from '@/lib/contracts/validate';
import type { Scope } from '@/lib/server/decision/scope';
import type { Reply } from '@/lib/server/platform/http/message';
import { expression, spelled, withoutCorePrefix } from './attributes';
import {
  type Attributes,
  CORE,
  listReply,
  type Lookup,
  MAX_RESULTS,
  type Resource,
  ScimRefusal,
  type Store,
} from './protocol';

const whole = z.coerce.number().int();
const searchQuery = z.object({
  filter: expression.optional(),
  startIndex: whole.default(1),
  count: whole.default(100),
});

export const locationOf = ({ runtime }: Scope, { type }: Store, id: string): string =>
  `${runtime.env.publicUrl}${SCIM_PATH}/${type}s/${id}`;

export function present(scope: Scope, store: Store, { id, attributes, created_at, updated_at }: Resource): Attributes {
  const extensions = Object.keys(attributes).filter((name) => name.startsWith('urn:'));
  const times = { created: created_at.toISOString(), lastModified: updated_at.toISOString() };
  const meta = { resourceType: store.type, ...times, location: locationOf(scope, store, id) };
  return { schemas: [`${CORE}:${store.type}`, ...extensions], id, ...attributes, meta };
}

/** Keeps or leaves out whole attributes, as `attributes` and `excludedAttributes` ask. */
export function project(resource: Attributes, query: URLSearchParams): Attributes {
  const listed = (parameter: string): string[] =>
    query
      .get(parameter)
      ?.split(',')
      .flatMap((path) => spelled(path.trim()).toLowerCase() || []) ?? [];
  const [wanted, unwanted] = [listed('attributes'), listed('excludedAttributes')];
  const isKept = (name: string): boolean =>
    !unwanted.includes(name) &&
    (wanted.length === 0 || wanted.some((path) => path === name || path.startsWith(`${name}.`)));
  const kept = Object.entries(resource).filter(([name]) => isKept(name.toLowerCase()));
  return { schemas: resource.schemas, id: resource.id, ...Object.fromEntries(kept) };
}

/** Filter and resource are both put in lower case, since the library's comparisons heed case and SCIM's do not. */
function readFilter(text: string): Filter {
  try {
    return parse(withoutCorePrefix(text).toLowerCase());
  } catch {
    throw new ScimRefusal('invalidFilter', 'filter: cannot be read. Write one such as userName eq "name@example.com".');
  }
}

const lookupIn = (filter: Filter | undefined): Lookup | undefined =>
  filter?.op === 'eq' && typeof filter.compValue === 'string'
    ? { attribute: filter.attrPath, value: filter.compValue }
    : undefined;

export async function search(scope: Scope, store: Store, query: URLSearchParams): Promise<Reply> {
  const asked = validate(searchQuery, Object.fromEntries(query));
  assertSound(asked);
  const filter = asked.filter === undefined ? undefined : readFilter(asked.filter);
  const matches = filter && compileFilter(filter);
  const found = (await store.list(scope, lookupIn(filter)))
    .map((resource) => present(scope, store, resource))
    .filter((resource) => !matches || matches(JSON.parse(JSON.stringify(resource).toLowerCase())));
  const skipped = Math.max(asked.startIndex, 1) - 1;
  const page = found.slice(skipped, skipped + Math.min(Math.max(asked.count, 0), MAX_RESULTS));
  return listReply(
    page.map((resource) => project(resource, query)),
    found.length,
    skipped + 1,
  );
}
