import type { Leaf } from './types';

export interface PlacedLeaf extends Leaf {
  path: string;
  /** The names from the root down, without list positions. */
  route: string;
  isKey: boolean;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Deeper values are reported under their ancestor's path, so that paths stay short. */
const MAX_PATH_LENGTH = 200;
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,63}$/;

const AUTHOR_FIELDS = ['sender', 'author', 'from', 'user'];
const HANDLE = /^[\p{L}][\p{L}\p{N} _.-]{0,63}$/u;

/** Anyone can write from an email address or a phone number; a handle takes an account. */
function hasAuthorHandle(record: Record<string, unknown>): boolean {
  return AUTHOR_FIELDS.some((field) => typeof record[field] === 'string' && HANDLE.test(record[field]));
}

/** Every string, number and distinct key of a JSON value. Iterative, since results nest as deep as their authors like. */
export function leavesOf(root: unknown): PlacedLeaf[] {
  const leaves: PlacedLeaf[] = [];
  const keys = new Set<string>();
  const queue: (Omit<PlacedLeaf, 'value' | 'isKey'> & { value: unknown })[] = [
    { name: '', path: '$', route: '', value: root },
  ];
  for (const place of queue) {
    const { name, path, route, value } = place;
    const deep = path.length > MAX_PATH_LENGTH;
    if (typeof value === 'string' || typeof value === 'number')
      leaves.push({
        name,
        path,
        route,
        value: String(value),
        context: place.context,
        posted: place.posted,
        isKey: false,
      });
    else if (Array.isArray(value))
      value.forEach((item, at) => queue.push({ ...place, path: deep ? path : `${path}[${at}]`, value: item }));
    else if (isRecord(value)) {
      const context = [name, ...Object.keys(value)];
      const posted = hasAuthorHandle(value);
      for (const [key, item] of Object.entries(value)) {
        if (!keys.has(key)) leaves.push({ name: '', path, route, value: key, isKey: true });
        keys.add(key);
        // A key that is not a plain name may be data, and paths are logged.
        const step = PLAIN_NAME.test(key) ? key : '*';
        queue.push({
          name: key,
          path: deep ? path : `${path}.${step}`,
          route: deep ? route : `${route}.${step}`,
          value: item,
          context,
          posted,
        });
      }
    }
  }
  return leaves;
}
