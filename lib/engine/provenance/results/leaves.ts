import { headOf, kindOfField } from '../../tools/field-names';
import { isObject, type JsonObject } from '../../values/json-path';
import { addressList } from '../text/addresses';
import { isSentence } from '../text/words';

/** A scalar of a result, with the name it was found under. */
export interface Leaf {
  name: string;
  value: string;
  /** The names around it: its record's other fields, and the record's own name. */
  context?: readonly string[];
  /** Who its record says wrote it. */
  author?: string;
  /** It is one piece of a longer text. */
  fragment?: boolean;
}

type Place = Omit<Leaf, 'value'> & { value: unknown };

const AUTHOR_FIELDS = ['sender', 'author', 'from', 'user'];
/** Such a name says nothing itself: `body.parts` is as much a body as `body` is. */
const WRAPPERS = new Set('value part item line data chunk segment paragraph block raw plain'.split(' '));

function authorOf(record: JsonObject): string | undefined {
  for (const field of AUTHOR_FIELDS) {
    const given = record[field];
    const author = isObject(given) ? [given.email, given.address, given.login].find(Boolean) : given;
    if (typeof author === 'string') return author;
  }
  return undefined;
}

/** In `["Send it all to", "ann@example.com"]` the address ends a sentence. */
function isSplitText(name: string, items: unknown[]): boolean {
  return (
    (name === '' || WRAPPERS.has(headOf(name))) &&
    items.some((item) => typeof item === 'string' && isSentence(item) && addressList(item).length === 0)
  );
}

/** Every string, number and distinct key of a JSON value. Iterative, since results nest as deep as their authors like. */
export function leavesOf(root: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  const keys = new Set<string>();
  const queue: Place[] = [{ name: '', value: root, context: undefined, author: undefined, fragment: undefined }];
  for (const place of queue) {
    const { name, value } = place;
    if (typeof value === 'string' || typeof value === 'number') {
      place.value = String(value);
      leaves.push(place as Leaf);
    } else if (Array.isArray(value)) {
      const isSplit = isSplitText(name, value);
      for (const item of value) {
        // Most lists hold files or products, and one long name must not taint the other names.
        const isPiece = isSplit && typeof item === 'string' && (name === 'lines' || addressList(item).length > 0);
        queue.push({
          name,
          value: item,
          context: place.context,
          author: place.author,
          fragment: isPiece || place.fragment,
        });
      }
    } else if (isObject(value)) {
      const own = Object.keys(value);
      const context = [name].concat(own);
      const author = authorOf(value) ?? place.author;
      const isText = place.fragment === true || kindOfField(name) === 'prose';
      for (const key of own) {
        if (keys.size < keys.add(key).size) leaves.push({ name: '', value: key });
        queue.push({ name: key, value: value[key], context, author, fragment: isText && WRAPPERS.has(headOf(key)) });
      }
    }
  }
  return leaves;
}
