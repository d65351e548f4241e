export function distinct<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}

/** The items by key, in the order of each key's first item. No group is empty. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Undefined for an empty list, so that JSON leaves it out. */
export function some<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** The items in groups by key, the largest group first. */
export function largestFirst<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}
