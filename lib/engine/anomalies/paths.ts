import { DAY_MS } from '../model/units';
import type { ObservedCall } from './call';

/** For this long after a workspace's first call nearly every path is new, so only risky ones are reported. */
export const LEARNING_MS = 3 * DAY_MS;

/** Repeats of a new path add to its finding for this long; after that it is simply known. */
export const NOVELTY_MS = DAY_MS;

/** Of the calls that took one path, those that belong in its finding. */
export function novelSteps(
  calls: ObservedCall[],
  path: { first_seen: number; reported: boolean },
  firstCallAt: number,
): ObservedCall[] {
  const steps = calls.filter(({ at }) => at < path.first_seen + NOVELTY_MS);
  const learning = path.first_seen < firstCallAt + LEARNING_MS;
  return !learning || path.reported || steps.some(({ risky }) => risky) ? steps : [];
}
