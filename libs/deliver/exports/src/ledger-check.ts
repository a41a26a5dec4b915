import { sum } from 'es-toolkit';
import { sql } from 'kysely';
import { historyRewritten, treeExtending, VerificationFault, type Finding } from '#lib/domain/verifier';
import { ERASURE, leafHashOf, ProbativeError, sessionStream, shardOf, type LedgerEvent } from '#lib/domain/events';
import { TreeReader, type Database, type Ledger } from '#lib/write/ledger';
import { EMPTY_TREE, extendTree, rootOf, type Checkpoint } from '#lib/domain/proofs';
import type { SignedHistory } from './signed-history.js';

export interface LedgerCheck {
  origin: string;
  shards: number;
  events: number;
  pinned: number;
  fault: Finding | null;
}

async function checkLeaves(db: Database, events: LedgerEvent[], leaves: Buffer[], shards: number): Promise<void> {
  const [{ shard, position } = { shard: 0, position: 0 }] = events;
  const stored = await db
    .selectFrom('ledger_events')
    .select('leaf_hash')
    .where('shard', '=', shard)
    .where('position', '>=', position)
    .orderBy('position')
    .limit(events.length)
    .execute();
  const changed = events.find(
    (event, i) => !stored[i]?.leaf_hash.equals(leaves[i] ?? Buffer.alloc(0)) || shardOf(event.stream, shards) !== shard,
  );
  if (!changed) return;
  throw new VerificationFault(
    'EVENT_CHANGED',
    `Event ${changed.id}, at position ${changed.position} of shard ${shard}, is not what was recorded there.`,
  );
}

/** Hashes one shard's events again, and holds its stored leaves, nodes and root and the pins to the result. */
async function checkShard(
  ledger: Ledger,
  { shard, size, root }: Checkpoint,
  pins: Checkpoint[],
  shards: number,
): Promise<void> {
  let tree = EMPTY_TREE;
  for await (const events of ledger.scan(shard, size)) {
    const leaves = events.map(leafHashOf);
    await checkLeaves(ledger.db, events, leaves, shards);
    const grown = extendTree(tree, leaves);
    for (const pin of pins) {
      if (pin.shard !== shard || pin.size <= tree.size || pin.size > grown.tree.size) continue;
      if (!rootOf(extendTree(tree, leaves.slice(0, pin.size - tree.size)).tree.hashes).equals(pin.root))
        throw historyRewritten(pin);
    }
    const wrong = await new TreeReader(ledger.db).firstWrongNode(shard, grown.completed);
    if (wrong)
      throw new VerificationFault(
        'NOT_IN_TREE',
        `Node ${wrong.index} at level ${wrong.level} of shard ${shard} does not follow from its events.`,
      );
    tree = grown.tree;
  }
  if (!rootOf(tree.hashes).equals(root))
    throw new VerificationFault('NOT_IN_TREE', `The events of shard ${shard} do not give its stored root.`);
}

/**
 * Otherwise speech could be made to vanish by changing the vault, which no tree covers.
 * A session's erasure accounts for all its keys.
 */
async function checkErased(db: Database): Promise<void> {
  const { rows } = await sql<{ id: string }>`
    select e.id from ledger_events e where key_id is not null
      and not exists (select from vault.data_keys k where k.id = e.key_id and wrapped is not null)
      and not exists (select from ledger_events x where x.type = ${sql.lit(ERASURE)} and x.identity = e.key_id::text)
      and not exists (
        select from ledger_events x
        where x.type = ${sql.lit(ERASURE)} and x.stream = e.stream and x.stream ^@ ${sessionStream('')})
    limit 1`.execute(db);
  if (rows[0])
    throw new VerificationFault('EVENT_CHANGED', `The key to event ${rows[0].id} is gone, and no erasure is recorded.`);
}

/** Checks a live database against its own trees, the checkpoints that it last signed, and any that were pinned earlier. */
export async function checkLedger(ledger: Ledger, signed: SignedHistory, pins: Checkpoint[]): Promise<LedgerCheck> {
  const lineage = await ledger.lineage();
  const { origin, shards } = lineage;
  // Before the heads, so that none of these is the later of the two.
  const held = [...pins, ...(await signed.heads(lineage)).map((head) => ({ origin, ...head }))];
  const heads = (await ledger.roots()).map((root) => ({ origin, ...root }));
  const checked = { origin, shards, events: sum(heads.map(({ size }) => size)), pinned: pins.length };
  try {
    if (heads.length !== shards)
      throw new VerificationFault(
        'LEDGER_INCOMPLETE',
        `The ledger was opened with ${shards} shards, and has ${heads.length}.`,
      );
    for (const pin of held) treeExtending(pin, heads, lineage);
    // One statement, so that an event being recorded now is not taken for one outside its tree.
    const stray = await ledger.db
      .selectFrom('ledger_events as e')
      .leftJoin('ledger_shards as s', 's.shard', 'e.shard')
      .select('e.id')
      .where((is) =>
        is.or([is('s.size', 'is', null), is('e.position', '<', 0), is('e.position', '>=', is.ref('s.size'))]),
      )
      .limit(1)
      .executeTakeFirst();
    if (stray) throw new VerificationFault('NOT_IN_TREE', `Event ${stray.id} is in the database and in no tree.`);
    await checkErased(ledger.db);
    for (const head of heads) await checkShard(ledger, head, held, shards);
    return { ...checked, fault: null };
  } catch (error) {
    if (error instanceof VerificationFault) return { ...checked, fault: { code: error.code, message: error.message } };
    if (error instanceof ProbativeError && error.code === 'CONFLICT')
      return { ...checked, fault: { code: 'LEDGER_INCOMPLETE', message: error.message } };
    throw error;
  }
}
