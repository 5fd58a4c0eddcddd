/** A copy of `items`, with `keys` put in or taken out. */
export function toggled<Item>(items: Iterable<Item>, keys: Item[], isIn: boolean): Set<Item> {
  return isIn ? new Set([...items, ...keys]) : new Set(items).difference(new Set(keys));
}
