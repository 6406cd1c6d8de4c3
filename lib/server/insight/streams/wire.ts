import type { StreamEvent } from './event';
import { toOcsf } from './ocsf';
import type { StoredStream } from './stored';

/** An event, and its JSON in the stream's format. */
export interface Item {
  event: StreamEvent;
  json: string;
}

export interface Wire {
  contentType: string;
  body: string | Uint8Array;
  /** For a protocol whose answer may accept only a part: how many events it turned away. */
  rejectedIn?(answer: Uint8Array): number;
}

export function toItem({ format }: Pick<StoredStream, 'format'>, event: StreamEvent): Item {
  return { event, json: JSON.stringify(format === 'ocsf' ? toOcsf(event) : event) };
}
