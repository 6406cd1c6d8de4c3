import type { ObservedCall } from './call';
import { LEARNING_MS, NOVELTY_MS } from './paths';
import { rankOf } from './severity';

/**
 * Of the calls to one host, those that belong in its finding. `reachedAt` is when one was first let through, so a host
 * that is always stopped never becomes known.
 */
export function novelVisits(calls: ObservedCall[], reachedAt: number, reported: boolean): ObservedCall[] {
  const wasNew = calls.some(({ at }) => at <= reachedAt);
  return reported || wasNew ? calls.filter(({ at }) => at < reachedAt + NOVELTY_MS) : [];
}

/** A new host says most where new hosts are rare, and least while a workspace has yet to show its usual ones. */
export function rankOfNewHost(at: number, firstCallAt: number, lastNewHostAt: number): number {
  if (at < firstCallAt + LEARNING_MS) return rankOf('low');
  return rankOf(at < lastNewHostAt + LEARNING_MS ? 'medium' : 'high');
}
