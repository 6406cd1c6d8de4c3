/** Gives a whole number from 0 up to, but not including, `below`. */
export type Random = (below: number) => number;

/** The same numbers on every run. */
export function seeded(seed: number): Random {
  let state = seed;
  return (below) => (state = (state * 48_271) % 2_147_483_647) % below;
}

export const pick = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;

export const oneOf = <Item>(random: Random, items: readonly Item[]): Item => pick(items, random(items.length));

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

/** As many pieces as it takes to reach a length. */
export function piecesUpTo(length: number, make: (index: number) => string): string[] {
  const pieces: string[] = [];
  for (let size = 0; size < length; size += pieces.at(-1)?.length ?? 0) pieces.push(make(pieces.length));
  return pieces;
}
