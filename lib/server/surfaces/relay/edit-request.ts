import { filterOffers, identityOf } from './filter-offers';
import type { Json } from './protocols/json';
import type { Protocol, RemovedCall } from './protocols/protocol';
import { type Detour, restoreDetours } from './restore';

/** How the request that the provider gets differs from the client's. Most have none of these. */
export interface Edits {
  /** The reply to continue from, which the client knows by another id. */
  chainedTo?: string;
  /** Calls that the provider remembers and the client never saw. */
  unanswered?: RemovedCall[];
  /** The identities of the tools to show, if not all. */
  shown?: string[];
  detours?: Detour[];
  /** Turns of this exchange that the client does not see. */
  added?: Json[];
  choice?: 'none';
}

/** The request with the tools that the model is shown. */
export function withOffers(protocol: Protocol, body: Json, enforcing: boolean, edits: Edits): Json {
  const chained = edits.chainedTo ? protocol.transcript?.chainedTo?.(body, edits.chainedTo) : undefined;
  const prepared = protocol.prepare(chained ?? body, edits.unanswered ?? []);
  const shown = edits.shown && new Set(edits.shown);
  return filterOffers(protocol, prepared, enforcing, (offer) => shown?.has(identityOf(offer)) ?? true);
}

/** The request with the turns that the client does not see. */
export function withHiddenTurns(protocol: Protocol, asked: Json, { detours, added, choice }: Edits): Json {
  const { transcript } = protocol;
  if (!transcript) return asked;
  const request = detours ? restoreDetours(protocol, transcript, asked, detours) : asked;
  if (!added) return request;
  // A conversation that the provider keeps has all but the last results already.
  const entries = protocol.chain?.(asked)?.lasting
    ? added.slice(added.findLastIndex(transcript.isModels) + 1)
    : [...transcript.entriesOf(request), ...added];
  const further = transcript.withEntries(request, entries);
  return (choice ?? transcript.forcesTool(request)) ? transcript.withToolChoice(further, choice ?? 'auto') : further;
}
