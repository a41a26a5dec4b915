import {
  ERASURE,
  groupBy,
  leafHashOf,
  ProbativeError,
  settle,
  shardFinder,
  type Envelope,
  type Outcome,
} from '#lib/domain/events';
import { sql } from 'kysely';
import type { Database } from './database/database.js';
import { eventInsertion } from './event-rows.js';
import { priorState } from './prior-state.js';
import { destroyKeys } from './sealing/destroy-keys.js';
import { lockShards, treeGrowth } from './shard-trees.js';

/** Where events are recorded, and by whom: the projector of a topic, or with no topic a direct writer. */
export class Recording {
  constructor(
    readonly db: Database,
    readonly shards: number,
    readonly topic?: string,
    /** Told of each batch once it is committed. */
    readonly onRecorded?: (outcomes: Map<Envelope, Outcome>) => void,
  ) {}
}

/**
 * The only way into the ledger. In one transaction it drops duplicates, appends, extends the trees,
 * and destroys the keys that it erases.
 * `begin` runs first in that transaction, and may refuse the batch by throwing.
 */
export async function record(
  { db, shards, topic, onRecorded }: Recording,
  envelopes: Envelope[],
  begin?: (tx: Database) => Promise<void>,
): Promise<Map<Envelope, Outcome>> {
  const outcomes = new Map<Envelope, Outcome>();
  await db.transaction().execute(async (tx) => {
    await begin?.(tx);
    const byShard = groupBy(envelopes, shardFinder(shards));
    const trees = await lockShards(tx, [...byShard.keys()], topic ?? null);
    const prior = await priorState(tx, envelopes);
    // A writer may remember a key that a restored database lacks. A topic's keys are on another topic.
    if (prior.lacksKey && topic === undefined)
      throw new ProbativeError('UNAVAILABLE', 'The database has lost a data key that it had. Send the request again.');

    const settled = trees.map((tree) => {
      const batch: Envelope[] = byShard.get(tree.shard) ?? [];
      const result = settle({ shard: tree.shard, size: tree.size, ...prior }, batch);
      result.outcomes.forEach((outcome, i) => outcomes.set(batch[i] as Envelope, outcome));
      return { tree, events: result.appended, leaves: result.appended.map(leafHashOf) };
    });

    const appended = settled.flatMap(({ events }) => events);
    if (appended.length === 0) return;
    const leaves = settled.flatMap((shard) => shard.leaves);
    await sql`with ${treeGrowth(settled)} ${eventInsertion(appended, leaves)}`.execute(tx);
    const erasures = appended.filter(({ type }) => type === ERASURE);
    if (erasures.length > 0) await destroyKeys(tx, erasures);
  });
  onRecorded?.(outcomes);
  return outcomes;
}
