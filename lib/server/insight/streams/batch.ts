import type { Entry } from '@/lib/engine/model/entries';
import { isAllowed } from '@/lib/engine/model/verdict';
import { readEntries } from '@/lib/server/decision/ledger/read';
import type { Runtime } from '@/lib/server/decision/runtime';
import { toStreamEvents } from './event';
import type { StoredStream } from './stored';
import { type Item, toItem } from './wire';

export const LARGEST_BATCH = 500;
/** With the protocols' own wrapping, this stays under the megabyte that many receivers allow. */
const LARGEST_BYTES = 500_000;
const SEARCHED_AT_ONCE = 2000;

export interface Batch {
  items: Item[];
  /** Where the cursor goes once they are accepted. */
  through: number;
  /** No more would fit. */
  isFull: boolean;
  /** The log goes on after it. */
  hasMore: boolean;
}

const isDenialOrHold = (entry: Entry): boolean => entry.type === 'decision' && !isAllowed(entry.verdict);

/** Undefined when the stream has reached the end of the log. */
export async function nextBatch(runtime: Runtime, stream: StoredStream): Promise<Batch | undefined> {
  const { workspace_id: workspaceId, batch_size } = stream;
  const wantsAll = stream.events === 'all';
  const limit = wantsAll ? batch_size : SEARCHED_AT_ONCE;
  const entries = await readEntries(runtime.pool, workspaceId, { after: Number(stream.seq), limit });
  const last = entries.at(-1);
  if (!last) return undefined;
  const wanted = wantsAll ? entries : entries.filter(isDenialOrHold);

  const items: Item[] = [];
  let bytes = 0;
  for (const event of await toStreamEvents({ runtime, workspaceId }, wanted.slice(0, batch_size))) {
    const item = toItem(stream, event);
    bytes += Buffer.byteLength(item.json);
    if (bytes > LARGEST_BYTES && items.length > 0) break;
    items.push(item);
  }
  const firstLeft = wanted[items.length];
  const isFull = firstLeft !== undefined;
  return { items, through: isFull ? firstLeft.seq - 1 : last.seq, isFull, hasMore: isFull || entries.length === limit };
}
