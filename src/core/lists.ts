export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function inBatches<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Neighbours together, in at most `most` groups of nearly one size. */
export function inGroups<Item>(items: Item[], most: number): Item[][] {
  const groups = Math.min(most, items.length);
  const edge = (index: number): number => Math.floor((index * items.length) / groups);
  return Array.from({ length: groups }, (_, index) => items.slice(edge(index), edge(index + 1)));
}
