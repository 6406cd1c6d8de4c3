// These run for each value of a result, where V8's own `flat` and `Set` cost more than the work around them.
const FEW = 12;

export function joinAll<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const all: Item[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

/** In the order of their first appearance. It takes what `match` gives. */
export function distinct(texts: string[] | null): string[] {
  if (texts === null || texts.length < 2) return texts ?? [];
  return texts.length > FEW ? [...new Set(texts)] : texts.filter((text, at) => texts.indexOf(text) === at);
}
