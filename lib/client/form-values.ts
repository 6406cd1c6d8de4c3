function isBlank(value: unknown): boolean {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
}

/** Applies a form's change to a set of optional fields. Blank ones are removed, and an empty set is undefined. */
export function withOptions<Options extends object>(
  options: Options | undefined,
  change: Partial<Options>,
): Options | undefined {
  const kept = Object.entries({ ...options, ...change }).filter(([, value]) => !isBlank(value));
  return kept.length > 0 ? (Object.fromEntries(kept) as Options) : undefined;
}

export function replaced<Item>(items: readonly Item[], index: number, item: Item | undefined): Item[] {
  return item === undefined ? items.toSpliced(index, 1) : items.with(index, item);
}
