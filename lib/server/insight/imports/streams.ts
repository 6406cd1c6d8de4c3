import { pipeline, type Transform } from 'node:stream';

export interface FileRecord {
  line: number;
  fields: unknown;
  /** What its header says of the time zone. */
  zone?: string;
}

/** Joins two streams; a failure of either reaches whoever reads the result. */
export function through<Item>(source: AsyncIterable<unknown>, transform: Transform): AsyncIterable<Item> {
  return pipeline(source, transform, () => undefined);
}

export async function* prefixed(head: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield head;
  yield* rest;
}
