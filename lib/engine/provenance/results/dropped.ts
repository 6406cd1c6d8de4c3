// A parser drops comments and repeated keys, which the model still reads.
import type { Leaf } from './leaves';

const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)/g;
const LONG_WORD = /(?<![\w\\])[A-Za-z0-9]{2,}(?![\w\\])/g;
const LITERALS = new Set(['true', 'false', 'null']);
/** It ends every key, and may stand within a string too. */
const KEY_END = /"\s*:/g;
const EXPONENT = /\d[eE][+-]?\d+\s*[,\]}]/;

/** The whole text, if it has a word that none of its parsed values has. */
export function droppedWords(text: string, fields: Leaf[]): string[] {
  const values = fields.map(({ value }) => value).join('\n');
  const kept = new Set(values.replace(ESCAPE, ' ').match(/[A-Za-z0-9]+/g));
  const dropped = (text.match(LONG_WORD) ?? []).some(
    (word) => !kept.has(word) && !LITERALS.has(word) && !/^\d+$/.test(word),
  );
  return dropped ? [text] : [];
}

function countKeys(root: object): number {
  const queue = [root];
  let count = 0;
  for (const parent of queue) {
    const children: unknown[] = Object.values(parent);
    if (!Array.isArray(parent)) count += children.length;
    for (const child of children) if (typeof child === 'object' && child !== null) queue.push(child);
  }
  return count;
}

/** JSON loses words only with a repeated key or a number's exponent, and ruling those out is far quicker. */
export function droppedFromJson(text: string, json: object, fields: Leaf[]): string[] {
  let written = 0;
  while (KEY_END.test(text)) written++;
  return written === countKeys(json) && !EXPONENT.test(text) ? [] : droppedWords(text, fields);
}
