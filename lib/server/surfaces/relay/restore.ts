import { UNIQUE_ID_LENGTH, wordsOf } from './links';
import type { Json } from './protocols/json';
import type { HistoryItem, Protocol, Transcript } from './protocols/protocol';

/** What passed between the relay and the model for one reply, of which the client has only a part. */
export interface Detour {
  /** How many entries the client's request had. */
  at: number;
  /** The calls that were delivered. */
  callIds: string[];
  /** How a reply with no calls ended. */
  lastWords: string;
  entries: Json[];
}

interface Entry {
  isModels: boolean;
  items: HistoryItem[];
}

/** The positions of the client's copy of the reply, if that begins at `start`. */
function copyAt(entries: Entry[], start: number, { callIds, lastWords }: Detour): number[] | undefined {
  const copy: number[] = [];
  let at = start;
  while (entries[at]?.isModels) copy.push(at++);
  if (copy.length === 0) return undefined;
  if (callIds.length === 0) {
    const words = wordsOf(entries.slice(start, at).flatMap(({ items }) => items));
    // A client may send a stored message by reference.
    return words === '' || words.endsWith(lastWords) ? copy : undefined;
  }
  // Some clients put each result straight after its call.
  for (const open = new Set(callIds); open.size > 0; at++) {
    const entry = entries[at];
    const answered = entry?.items.flatMap((item) => (item.role === 'result' && item.callId) || []) ?? [];
    if (entry?.isModels) copy.push(at);
    else if (answered.length === 0 || !answered.every((id) => callIds.includes(id))) return undefined;
    for (const id of answered) open.delete(id);
  }
  return copy;
}

/** A client that trims its history moves the reply, which ids that cannot recur still find. */
function findCopy(entries: Entry[], detour: Detour): number[] | undefined {
  const inPlace = copyAt(entries, detour.at, detour);
  const [id = ''] = detour.callIds;
  if (inPlace || id.length < UNIQUE_ID_LENGTH) return inPlace;
  let start = entries.findIndex(({ items }) => items.some((item) => item.role === 'result' && item.callId === id));
  while (start > 0 && !entries[start]?.isModels) start--;
  while (entries[start - 1]?.isModels) start--;
  return copyAt(entries, start, detour);
}

/**
 * Puts the turns that the client never saw back into its request. The model then remembers what was denied, and the
 * provider sees a conversation that only grows, as its prompt cache and its signed thinking need.
 */
export function restoreDetours(protocol: Protocol, transcript: Transcript, request: Json, detours: Detour[]): Json {
  const sent = transcript.entriesOf(request);
  const items = transcript.itemsOf?.(sent);
  const entries = sent.map((entry, at) => ({
    isModels: transcript.isModels(entry),
    items: items?.[at] ?? protocol.readHistory(transcript.withEntries({}, [entry])),
  }));
  const replaced = new Map<number, Json[]>();
  for (const detour of detours)
    findCopy(entries, detour)?.forEach((at, nth) => replaced.set(at, nth ? [] : detour.entries));
  if (replaced.size === 0) return request;
  return transcript.withEntries(
    request,
    sent.flatMap((entry, at) => replaced.get(at) ?? [entry]),
  );
}
