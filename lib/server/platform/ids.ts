import { randomBytes } from 'node:crypto';

/** `prefix_` and 14 lower-case characters that sort by creation time, so `ORDER BY id` pages a list. */
export function newId(prefix: string): string {
  return newIds(prefix)();
}

/** Gives up to a million ids in order. They share one time, so that those made elsewhere afterwards still sort later. */
export function newIds(prefix: string): () => string {
  const tick = (lastTick = Math.max(Date.now(), lastTick + 1)).toString(36).padStart(8, '0');
  let next = randomBytes(4).readUInt32BE() % (36 ** 6 - 1e6);
  return () => `${prefix}_${tick}${(next++).toString(36).padStart(6, '0')}`;
}

let lastTick = 0;
