/** Neighbours together, in at most `most` groups of nearly one size. */
export function inGroups<Item>(items: Item[], most: number): Item[][] {
  const groups = Math.min(most, items.length);
  const edge = (index: number): number => Math.floor((index * items.length) / groups);
  return Array.from({ length: groups }, (_, index) => items.slice(edge(index), edge(index + 1)));
}
