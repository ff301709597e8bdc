// Bounds, sums and groups.

/** @type {(value: number, least: number, most: number) => number} */
export const clamped = (value, least, most) => Math.max(least, Math.min(value, most));

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function sumOf(items, value) {
  return items.reduce((sum, item) => sum + value(item), 0);
}

/**
 * Math.max(...items) would put every item on the stack.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function maxOf(items, value) {
  return items.reduce((most, item) => Math.max(most, value(item)), 0);
}

/**
 * Map.groupBy(), which browsers before 2024 lack.
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
