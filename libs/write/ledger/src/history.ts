import { partition } from 'es-toolkit';
import { formatCursor, historyDigest, liesWithin, parseCursor, ProbativeError, type Cursor } from '#lib/domain/events';
import type { Checkpoint } from '#lib/domain/proofs';
import type { Database } from './database/database.js';
import type { EventLog } from './event-log.js';
import { shardSizes, type ShardRoot } from './shard-trees.js';
import { TreeReader } from './tree-reader.js';

const CAUSE = 'it was restored from an older backup, or is another ledger';

/** Holds the ledger to what clients saw of it earlier: their cursors and their pinned checkpoints. */
export class History {
  private readonly trees: TreeReader;

  /** Without a log, the database is taken to be all that there is. */
  constructor(
    private readonly db: Database,
    private readonly log?: Pick<EventLog, 'lag'>,
  ) {
    this.trees = new TreeReader(db);
  }

  async cursorAt(sizes: Cursor): Promise<string> {
    return formatCursor(sizes, await this.trees.rootsAt(sizes));
  }

  /** The sizes that a cursor stands for, if the ledger at `head` still begins with the events that were before it. */
  async readCursor(text: string, head: Cursor): Promise<Cursor> {
    const { sizes, history } = parseCursor(text, head);
    if (history === null) return sizes;
    if (!liesWithin(sizes, head)) await this.refuseWhileCatchingUp((end) => liesWithin(sizes, end));
    else if (historyDigest(await this.trees.rootsAt(sizes)) === history) return sizes;
    throw new ProbativeError(
      'HISTORY_REWRITTEN',
      `The ledger does not hold the events that came before this cursor: ${CAUSE}. Read again from the start, without \`after\`, and match events by their ids.`,
    );
  }

  async assertExtends(pins: Checkpoint[], origin: string, head: Cursor): Promise<void> {
    const foreign = pins.find((pin) => pin.origin !== origin || pin.shard >= head.length);
    if (foreign) throw contradicted(foreign, `this ledger is ${origin}, with ${head.length} shards`);
    const [lost] = await this.lostOf(pins, head);
    if (!lost) return;
    const size = head[lost.shard] ?? 0;
    throw contradicted(lost, lost.size > size ? `the shard has only ${size}` : 'the shard begins with other events');
  }

  /** Those of some earlier heads that the ledger at `head` does not extend, and cannot catch up with. */
  async lostOf<Head extends ShardRoot>(earlier: Head[], head: Cursor): Promise<Head[]> {
    const isAhead = (end: Cursor) => (each: Head) => each.size > (end[each.shard] ?? 0);
    const [ahead, within] = partition(earlier, isAhead(head));
    const roots = await this.trees.rootsOf(within);
    const changed = within.filter(({ root }, i) => !roots[i]?.equals(root));
    if (ahead.length > 0 && changed.length === 0) await this.refuseWhileCatchingUp((end) => !ahead.some(isAhead(end)));
    return [...ahead, ...changed];
  }

  /** A database that is being filled from its topic lacks events that are not lost. */
  private async refuseWhileCatchingUp(reaches: (end: Cursor) => boolean): Promise<void> {
    // The lag is read first, so an event that is recorded meanwhile is counted twice and never missed.
    const lag = (await this.log?.lag()) ?? [];
    if (!reaches((await shardSizes(this.db)).map((size, shard) => size + (lag[shard] ?? 0)))) return;
    throw new ProbativeError(
      'UNAVAILABLE',
      'The database has not yet recorded that much of the ledger. Try again when the projectors have caught up.',
    );
  }
}

function contradicted({ origin, shard, size }: Checkpoint, found: string): ProbativeError {
  return new ProbativeError(
    'HISTORY_REWRITTEN',
    `The ledger does not extend the pinned checkpoint of ${origin}/${shard} at size ${size}: ${found}. So ${CAUSE}, and the export would not verify. Check the pins and the store. If events were lost, tell the auditor and see docs/operations.md#recovery.`,
  );
}
