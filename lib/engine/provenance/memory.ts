import { unpackPrints } from './prints';
import type { Origin, Prints, RunMemory, Sightings } from './types';

/** Distinct words and word pairs of free text per run: several megabytes of prose or code. */
export const MAX_TEXT_PRINTS = 300_000;
/** Distinct prints for a run's echoes, and for each key's words and fields in it. */
export const MAX_VOUCHING_PRINTS = 100_000;
const MAX_TEXTS = 10_000;
const MAX_CHOSEN = 100;

export interface MemoryIndex extends Record<'said' | 'fields' | 'echoed', Set<string>> {
  /** Print to position in `memory.texts`. */
  text: Map<string, number>;
}

interface Indexes extends Pick<MemoryIndex, 'echoed' | 'text'> {
  byLineage: Map<string, MemoryIndex>;
}

const indexes = new WeakMap<RunMemory, Indexes>();

export function emptyMemory(): RunMemory {
  return { vouchers: {}, echoed: '', texts: [], text_count: 0, overflowed: false };
}

function sharedIndexOf(memory: RunMemory): Indexes {
  const known = indexes.get(memory);
  if (known) return known;
  const shared: Indexes = { echoed: new Set(unpackPrints(memory.echoed)), text: new Map(), byLineage: new Map() };
  memory.texts.forEach(({ prints }, position) => {
    for (const print of unpackPrints(prints)) shared.text.set(print, position);
  });
  indexes.set(memory, shared);
  return shared;
}

/** The run as one lineage of keys sees it: everybody's free text, and its own words and fields. */
export function indexOf(memory: RunMemory, lineage: string): MemoryIndex {
  const { echoed, text, byLineage } = sharedIndexOf(memory);
  const known = byLineage.get(lineage);
  if (known) return known;
  const { said, fields } = memory.vouchers[lineage] ?? {};
  const index = { said: new Set(unpackPrints(said)), fields: new Set(unpackPrints(fields)), echoed, text };
  byLineage.set(lineage, index);
  return index;
}

export function absorb(memory: RunMemory, sightings: Sightings, origin: Origin | undefined, lineage: string): void {
  const index = indexOf(memory, lineage);
  const own = (memory.vouchers[lineage] ??= { said: '', fields: '', chosen: [] });
  if (sightings.chosen && origin) own.chosen = [...own.chosen, origin.seq].slice(-MAX_CHOSEN);
  own.said += admit(index.said, sightings.said);
  memory.echoed += admit(index.echoed, sightings.echoed);
  // Once echoes go unrecorded, any new field could be a planted value read back.
  if (index.echoed.size < MAX_VOUCHING_PRINTS) own.fields += admit(index.fields, sightings.fields);

  const unseen = unpackPrints(sightings.text).filter((print) => !index.text.has(print));
  const room = memory.texts.length < MAX_TEXTS ? MAX_TEXT_PRINTS - memory.text_count : 0;
  const kept = unseen.slice(0, room);
  if (sightings.overflowed || kept.length < unseen.length) memory.overflowed = true;
  if (kept.length === 0) return;
  for (const print of kept) index.text.set(print, memory.texts.length);
  memory.texts.push({ ...(origin && { origin }), prints: kept.join('') });
  memory.text_count += kept.length;
}

/** Adds the new prints that there is room for, and returns them. */
function admit(known: Set<string>, prints: Prints | undefined): Prints {
  const kept = unpackPrints(prints)
    .filter((print) => !known.has(print))
    .slice(0, MAX_VOUCHING_PRINTS - known.size);
  for (const print of kept) known.add(print);
  return kept.join('');
}
