/** Remembers the items of an entry that is frozen, as one is that the requests of a conversation share. */
export function oncePerEntry<Entry extends object, Item extends object>(
  read: (entry: Entry) => Item[],
): (entry: Entry) => Item[] {
  const known = new WeakMap<Entry, Item[]>();
  return (entry) => {
    if (!Object.isFrozen(entry)) return read(entry);
    let items = known.get(entry);
    if (!items) known.set(entry, (items = read(entry).map((item) => Object.freeze(item))));
    return items;
  };
}
