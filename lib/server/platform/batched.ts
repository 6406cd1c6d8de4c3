/** Gathers the items that arrive while one `run` is under way, and gives them to the next one together. */
export function batched<Item, Result>(run: (items: Item[]) => Promise<Result>): (item: Item) => Promise<Result> {
  let next: { items: Item[]; result: Promise<Result> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  return (item) => {
    if (!next) {
      const gathered: Item[] = [];
      const result = previous
        .then(() => new Promise((resolve) => setImmediate(resolve)))
        .then(() => {
          next = undefined;
          return run(gathered);
        });
      previous = result.catch(() => undefined);
      next = { items: gathered, result };
    }
    next.items.push(item);
    return next.result;
  };
}
