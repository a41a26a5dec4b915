/** Groups into a Map, since keys are often users' text, and `__proto__` breaks a plain object. No group is empty. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups as Map<Key, [Item, ...Item[]]>;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** `{ ...base, ...more }` for hot paths. Node 20 takes twenty times as long over a spread that new keys follow. */
export function extended<Base extends object, More extends object>(base: Base, more: More): Base & More {
  return Object.assign({}, base, more);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

const isDigit = (char = ''): boolean => char >= '0' && char <= '9';
export const padNumbers = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

/** Puts S9 before S10. It uses no locale, so every machine gives the same order. */
export function compareNaturally(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a[at] === b[at]) at++;
  // Padding is slow, and changes nothing when they first differ outside a number.
  if (!isDigit(a[at]) && !isDigit(b[at])) return compareText(a, b);
  // Nor when they differ only in a last digit.
  if (at + 1 === a.length && at + 1 === b.length && isDigit(a[at]) && isDigit(b[at])) return compareText(a, b);
  return compareText(padNumbers(a), padNumbers(b)) || compareText(a, b);
}

/** Cuts items into runs of at most `maxWeight`. An item that is heavier on its own travels alone. */
export function* chunksOf<Item>(
  items: Iterable<Item>,
  maxWeight: number,
  weigh: (item: Item) => number = () => 1,
): Generator<Item[]> {
  let chunk: Item[] = [];
  let weight = 0;
  for (const item of items) {
    if (chunk.length > 0 && weight + weigh(item) > maxWeight) {
      yield chunk;
      [chunk, weight] = [[], 0];
    }
    chunk.push(item);
    weight += weigh(item);
  }
  if (chunk.length > 0) yield chunk;
}
