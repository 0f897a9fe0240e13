interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The stored value for a key, computed and stored on first use. */
export function cached<Key, Value>(store: Store<Key, Value>, key: Key, compute: () => NoInfer<Value>): Value {
  let value = store.get(key);
  if (value === undefined) {
    value = compute();
    store.set(key, value);
  }
  return value;
}

/** Most lists stay at one item, and V8 makes room for seventeen at the first `push`. */
export function addTo<Item, Key>(groups: Store<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Group<Item>> {
  const groups = new Map<Key, Group<Item>>();
  for (const item of items) addTo<Item, Key>(groups, keyOf(item), item);
  return groups;
}

export type Group<Item> = [Item, ...Item[]];

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** The first item for each key, in order. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** For the hottest paths: V8's own `flatMap` is several times slower. */
export function flatMapped<Item, Result>(
  items: readonly Item[],
  resultsOf: (item: Item, index: number) => readonly Result[],
): Result[] {
  const all: Result[] = [];
  for (let index = 0; index < items.length; index++)
    for (const result of resultsOf(items[index] as Item, index)) all.push(result);
  return all;
}

/** The items that pass a test and then the others, each in their order. */
export function passingFirst<Item>(items: Iterable<Item>, test: (item: Item) => boolean): Item[] {
  const groups = groupBy(items, test);
  return [...(groups.get(true) ?? []), ...(groups.get(false) ?? [])];
}

/** Every item that shares the highest score. */
export function bestBy<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item[] {
  let best: Item[] = [];
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > bestScore) [best, bestScore] = [[item], score];
    else if (score === bestScore) best.push(item);
  }
  return best;
}

/** How many entries of an ascending list are at most `value`. */
export function countAtMost(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
