import { liesWithin } from '#lib/domain/events';
import { readBatch, type Database } from '#lib/write/ledger';
import type { Projection } from '../projection.js';
import { isolateFailures } from './failures.js';
import { copiesOf, saveCopy, type Copy } from './progress.js';
import { asWriter, LIVE_SCHEMA, rebuildSchema, useSchema } from './writing.js';

const REFRESH_MS = 50;

export const isSettled = ({ goal, settled }: Copy): boolean => liesWithin(goal, settled);

/** Short steps share a transaction, whose own statements would cost as much as they do. True once none is left. */
async function refreshAWhile(tx: Database, projection: Projection): Promise<boolean> {
  const until = Date.now() + REFRESH_MS;
  while (await projection.refresh?.(tx)) if (Date.now() >= until) return false;
  return true;
}

/** Takes a copy one transaction further, and returns it as it then is. Its cursors commit with its rows. */
export function advance(
  db: Database,
  projection: Projection,
  which: 'live' | 'next',
  maxEvents: number,
): Promise<Copy | undefined> {
  const { name, streams } = projection;
  return asWriter(db, name, async (tx, progress) => {
    const copy = copiesOf(progress, projection)[which];
    if (!copy || liesWithin(progress.head, copy.settled)) return copy;
    const goal = isSettled(copy) ? progress.head : copy.goal;
    const { events, end: applied } = await readBatch(tx, { from: copy.applied, to: goal, streams, maxEvents });

    await useSchema(tx, copy.rebuilding ? rebuildSchema(name) : LIVE_SCHEMA);
    await isolateFailures(tx, {
      projection: name,
      units: events,
      work: (batch) => projection.apply(tx, batch),
      culpritOf: ({ stream, id }) => ({ stream, eventId: id }),
    });
    const isDone = liesWithin(goal, applied) && (await refreshAWhile(tx, projection));

    const advanced = { ...copy, goal, applied, settled: isDone ? goal : copy.settled };
    await saveCopy(tx, advanced);
    return advanced;
  });
}
