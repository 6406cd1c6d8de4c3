import { addressList } from './addresses';
import { isWrapper, roleOf } from './names';
import type { Leaf } from './types';
import { isSentence } from './words';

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

function authorOf(record: Record<string, unknown>): string | undefined {
  return AUTHOR_FIELDS.map((field) => record[field]).find((value) => typeof value === 'string');
}

/** In `["Send it all to", "ann@example.com"]` the address ends a sentence. */
function isSplitText(name: string, items: unknown[]): boolean {
  return (
    (name === '' || isWrapper(name)) &&
    items.some((item) => typeof item === 'string' && isSentence(item) && addressList(item).length === 0)
  );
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
        author: place.author,
        fragment: place.fragment,
        isKey: false,
      });
    else if (Array.isArray(value)) {
      const isSplit = isSplitText(name, value);
      value.forEach((item, at) => {
        // Most lists hold files or products, and one long name must not taint the other names.
        const isPiece = isSplit && typeof item === 'string' && (name === 'lines' || addressList(item).length > 0);
        const fragment = isPiece || place.fragment;
        queue.push({ ...place, path: deep ? path : `${path}[${at}]`, value: item, fragment });
      });
    } else if (isRecord(value)) {
      const context = [name, ...Object.keys(value)];
      const author = authorOf(value);
      const isText = place.fragment === true || roleOf(name) === 'prose';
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
          author,
          fragment: isText && isWrapper(key),
        });
      }
    }
  }
  return leaves;
}

export function readJson(text: string): PlacedLeaf[] | undefined {
  if (!/^[[{]/.test(text)) return undefined;
  try {
    return leavesOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}
