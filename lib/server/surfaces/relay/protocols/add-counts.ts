import { isObject } from './json';

/** Two usage objects of one provider as one: counts add up, lists are joined, and the later of anything else stands. */
export function addCounts<Counts>(earlier: Counts | undefined, later: Counts): Counts {
  if (typeof earlier === 'number' && typeof later === 'number') return (earlier + later) as Counts;
  if (Array.isArray(earlier) && Array.isArray(later)) return earlier.concat(later) as Counts;
  if (!isObject(earlier) || !isObject(later)) return later ?? earlier ?? later;
  const sums = Object.entries(later).map(([name, count]) => [name, addCounts(earlier[name], count)]);
  return { ...earlier, ...Object.fromEntries(sums) } as Counts;
}
