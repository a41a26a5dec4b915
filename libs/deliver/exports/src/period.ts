import { listOf, originsOf, ProbativeError, type Cursor, type Lineage } from '#lib/domain/events';
import type { Checkpoint } from '#lib/domain/proofs';
import { pinnedSizes, type ExportScope } from '#lib/domain/verifier';
import type { History } from '#lib/write/ledger';

/**
 * The pins that a bundle gives proofs from. One that the ledger does not extend is refused, unless it is from before
 * a recorded restore: the bundle then shows the auditor that restore, and which pins it cost.
 */
export async function provablePins(
  history: History,
  pins: Checkpoint[],
  lineage: Lineage,
  cursor: Cursor,
): Promise<Checkpoint[]> {
  const earlier = originsOf(lineage).slice(1);
  const isEarlier = ({ origin }: Checkpoint): boolean => earlier.includes(origin);
  await history.assertExtends(
    pins.filter((pin) => !isEarlier(pin)),
    lineage.origin,
    cursor,
  );
  return pins.filter(({ shard, size }) => size <= (cursor[shard] ?? -1));
}

/** All that was recorded after the latest pin of each shard that the ledger extends. */
export async function periodSince(history: History, pins: Checkpoint[], cursor: Cursor): Promise<ExportScope> {
  const lost = await history.lostOf(pins, cursor);
  const since = pinnedSizes(
    pins.filter((pin) => !lost.includes(pin)),
    cursor.length,
  );
  if (since.every((size) => size !== null)) return { kind: 'period', since };
  const lacking = since.flatMap((size, shard) => (size === null ? [String(shard)] : []));
  throw new ProbativeError(
    'BAD_INPUT',
    `--only-new needs --since with a pin of each shard that the ledger still extends. These have none: ${listOf(lacking)}. Pass earlier pins, or export --all.`,
  );
}
