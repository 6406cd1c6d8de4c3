import type { DecisionEntry, Entry } from '../model/entries';
import { type State, type Update, update } from '../model/state';
import { isAllowed } from '../model/verdict';
import { UNKNOWN_HOST, UNREADABLE_HOST } from '../values/hosts';

/** The id of the tracker that has a cell for each host that the workspace has reached. */
export const KNOWN_HOSTS = 'h';

/** An entry names no more than these, so no more can become known through one call. */
export const MAX_LOGGED_DESTINATIONS = 50;

/** The first call to a host that was let through. It never changes, so a known host costs no write. */
export interface FirstVisit {
  seq: number;
  at: number;
}

const hostKey = (host: string): string => `${KNOWN_HOSTS}:@${host}`;

export function isNamedHost(host: string): boolean {
  return host !== UNKNOWN_HOST && host !== UNREADABLE_HOST;
}

export function hostKeys(destinations: string[] = []): string[] {
  return destinations.slice(0, MAX_LOGGED_DESTINATIONS).filter(isNamedHost).map(hostKey);
}

/** A call that ran although it was held or denied vouches for nothing. */
export function vouchesForHosts({ kind, verdict, ran_anyway }: DecisionEntry): boolean {
  return kind === undefined && isAllowed(verdict) && !ran_anyway;
}

export function hostUpdates(entry: Entry): Update[] {
  if (entry.type !== 'decision' || !vouchesForHosts(entry)) return [];
  const { seq, at } = entry;
  return hostKeys(entry.destinations).map((key) =>
    update<FirstVisit>(key, undefined, (known) => (known ? undefined : { seq, at })),
  );
}

/**
 * Of an egress call's destinations, those that the workspace had not reached by the time `by`.
 * One that has no name cannot be shown to be known, so it is always among them.
 */
export function newDestinations(state: State, destinations: string[], by = Infinity): string[] {
  if (destinations.length === 0) return [UNKNOWN_HOST];
  return destinations.filter((host, index) => {
    const visit = index < MAX_LOGGED_DESTINATIONS ? state.get<FirstVisit>(hostKey(host)) : undefined;
    return visit === undefined || visit.at > by;
  });
}

/** A call from before any rule asked did not log whether it went somewhere new. `state` has seen the call. */
export function withNovelty<Logged extends Entry>(state: State, entry: Logged): Logged {
  if (entry.type !== 'decision' || !entry.egress) return entry;
  const { destinations = [UNKNOWN_HOST], seq } = entry;
  const isNew = destinations.some((host) => !isNamedHost(host) || state.get<FirstVisit>(hostKey(host))?.seq === seq);
  return isNew ? { ...entry, new_destination: true } : entry;
}
