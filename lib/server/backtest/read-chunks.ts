import type { DecisionEntry, Entry } from '@/lib/engine/entries';
import type { Scope } from '../http/scope';
import { chunksOf } from '../ledger/fold';
import { readPayloads } from '../ledger/read';
import type { Span } from './span';

export interface Chunk {
  entries: Entry[];
  /** Logged arguments as JSON, by position. */
  argumentsAt: Map<number, string>;
}

/** The database reads the next chunk while the caller works on this one. */
export async function* readChunks(
  { runtime: { pool }, workspaceId }: Scope,
  { firstRead, last }: Span,
  needsArguments: (entry: DecisionEntry) => boolean,
): AsyncGenerator<Chunk> {
  const pages = chunksOf(pool, workspaceId, firstRead - 1, last);
  const read = async (): Promise<Chunk | undefined> => {
    const page = await pages.next();
    if (page.done) return undefined;
    const wanted = page.value
      .filter((entry) => entry.type === 'decision' && needsArguments(entry))
      .map(({ seq }) => seq);
    return { entries: page.value, argumentsAt: await readPayloads(pool, workspaceId, 'arguments', wanted) };
  };
  for (let chunk = await read(); chunk;) {
    const next = read();
    // A cancelled backtest never awaits it.
    next.catch(() => undefined);
    yield chunk;
    chunk = await next;
  }
}
