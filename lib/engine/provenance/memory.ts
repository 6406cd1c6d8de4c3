import { unpackPrints } from './prints';
import type { Origin, Prints, RunMemory, Sightings } from './types';

/** Distinct words and word pairs of free text per run: several megabytes of prose or code. */
export const MAX_TEXT_PRINTS = 300_000;
/** Distinct prints per run for each of the user's words, fields and echoes. */
export const MAX_VOUCHING_PRINTS = 100_000;
const MAX_TEXTS = 10_000;
const MAX_CHOSEN = 100;

type Table = 'said' | 'fields' | 'echoed';

export interface MemoryIndex extends Record<Table, Set<string>> {
  /** Print to position in `memory.texts`. */
  text: Map<string, number>;
}

const indexes = new WeakMap<RunMemory, MemoryIndex>();

export function emptyMemory(): RunMemory {
  return { said: '', fields: '', echoed: '', texts: [], text_count: 0, chosen: [], overflowed: false };
}

export function indexOf(memory: RunMemory): MemoryIndex {
  const known = indexes.get(memory);
  if (known) return known;
  const index: MemoryIndex = {
    said: new Set(unpackPrints(memory.said)),
    fields: new Set(unpackPrints(memory.fields)),
    echoed: new Set(unpackPrints(memory.echoed)),
    text: new Map(),
  };
  memory.texts.forEach(({ prints }, position) => {
    for (const print of unpackPrints(prints)) index.text.set(print, position);
  });
  indexes.set(memory, index);
  return index;
}

export function absorb(memory: RunMemory, sightings: Sightings, origin: Origin | undefined): void {
  const index = indexOf(memory);
  if (sightings.chosen && origin) memory.chosen = [...memory.chosen, origin.seq].slice(-MAX_CHOSEN);
  extend(memory, index, 'said', sightings.said);
  extend(memory, index, 'echoed', sightings.echoed);
  // Once echoes go unrecorded, any new field could be a planted value read back.
  if (index.echoed.size < MAX_VOUCHING_PRINTS) extend(memory, index, 'fields', sightings.fields);

  const unseen = unpackPrints(sightings.text).filter((print) => !index.text.has(print));
  const room = memory.texts.length < MAX_TEXTS ? MAX_TEXT_PRINTS - memory.text_count : 0;
  const kept = unseen.slice(0, room);
  if (sightings.overflowed || kept.length < unseen.length) memory.overflowed = true;
  if (kept.length === 0) return;
  for (const print of kept) index.text.set(print, memory.texts.length);
  memory.texts.push({ ...(origin && { origin }), prints: kept.join('') });
  memory.text_count += kept.length;
}

function extend(memory: RunMemory, index: MemoryIndex, table: Table, prints: Prints | undefined): void {
  const known = index[table];
  const kept = unpackPrints(prints)
    .filter((print) => !known.has(print))
    .slice(0, MAX_VOUCHING_PRINTS - known.size);
  for (const print of kept) known.add(print);
  memory[table] += kept.join('');
}
