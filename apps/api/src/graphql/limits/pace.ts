import { setImmediate } from 'node:timers/promises';

/** An item takes about 2 KB while its fields are looked up. */
const ITEMS_AT_ONCE = 2000;

interface Slice {
  items: number;
  opens: Promise<void>;
}

const lastSlices = new WeakMap<object, Slice>();

/** Settles when a request may open a list of so many items. Its lists are opened a slice in each turn of the event loop. */
export function turnToOpen(context: object, items: number): Promise<void> {
  const last = lastSlices.get(context) ?? { items: 0, opens: Promise.resolve() };
  const slice = last.items < ITEMS_AT_ONCE ? last : { items: 0, opens: last.opens.then(() => setImmediate()) };
  slice.items += items;
  lastSlices.set(context, slice);
  return slice.opens;
}
