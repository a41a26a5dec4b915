import { maxBy, uniqBy } from 'es-toolkit';
import { sql } from 'kysely';
import {
  countOf,
  describeIssues,
  groupBy,
  originsOf,
  ProbativeError,
  resumptionDraft,
  resumptionSchema,
  type Lineage,
  type Restore,
} from '#lib/domain/events';
import { areConsistent, type Checkpoint } from '#lib/domain/proofs';
import type { Config } from '#lib/platform/config';
import { admit } from '#lib/write/intake';
import { History, TreeReader, type Database, type EventLog, type Ledger, type ShardRoot } from '#lib/write/ledger';
import { CheckpointFolder } from './checkpoint-folder.js';

const SIGNING_LOCK = 0x7369676e;

const largestOf = (heads: ShardRoot[]): ShardRoot[] =>
  [...groupBy(heads, ({ shard }) => shard).values()]
    .map((own) => maxBy(own, ({ size }) => size))
    .sort((a, b) => a.shard - b.shard);

export interface ResumeRequest {
  origin: string;
  reason: string;
  force: boolean;
}

/**
 * The server as its own first witness. It keeps each shard's last signed head in a folder, which outlives a restore,
 * and in the database, which every process can see.
 */
export class SignedHistory {
  private readonly folder: CheckpointFolder | null;

  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    config: Config,
  ) {
    this.folder = CheckpointFolder.of(config);
  }

  async heads(lineage: Lineage, db = this.ledger.db): Promise<ShardRoot[]> {
    const { rows } = await sql<ShardRoot>`
      select shard, size, root from signed_checkpoints where restores = ${lineage.restores.length}`.execute(db);
    const all = [...(this.folder?.read(lineage.origin) ?? []), ...rows];
    return uniqBy(all, ({ shard, root }) => `${shard} ${root.toString('hex')}`);
  }

  /** Why the ledger may take no writes, if it has lost signed events. Throws UNAVAILABLE while a topic may bring them. */
  async loss(): Promise<ProbativeError | null> {
    const lineage = await this.ledger.lineage();
    const lost = await this.lostHeads(lineage);
    const [first] = lost;
    if (!first) return null;
    // So that the processes without the folder stop too.
    await this.store(this.ledger.db, lineage, lost);
    return new ProbativeError(
      'HISTORY_REWRITTEN',
      `The ledger takes no writes and signs nothing: shard ${first.shard} of ${lineage.origin} does not begin with the ${countOf(first.size, 'event')} of its last signed checkpoint. The database was restored from an older backup, replaced or altered. Bring back the lost events, or run \`probative resume --origin NEW --reason TEXT\`. See docs/witnesses.md#after-a-restore.`,
    );
  }

  /** Two checkpoints that contradict each other would prove that the operator had lied, so the second is never signed. */
  async noteAsSigned(lineage: Lineage, checkpoints: Checkpoint[]): Promise<void> {
    const loss = await this.loss();
    if (loss) throw loss;
    const release = await this.folder?.lock();
    await this.ledger.db
      .transaction()
      .execute(async (tx) => {
        await sql`select pg_advisory_xact_lock(${SIGNING_LOCK})`.execute(tx);
        const signed = await this.heads(lineage, tx);
        await assertConsistent(new TreeReader(tx), signed, checkpoints);
        const largest = largestOf([...signed, ...checkpoints]);
        const { origin } = lineage;
        this.folder?.write(
          origin,
          largest.map((head) => ({ ...head, origin })),
        );
        await this.store(tx, lineage, largest);
      })
      .finally(release);
  }

  async resume({ origin, reason, force }: ResumeRequest, submitter: string): Promise<Restore> {
    const lineage = await this.ledger.lineage();
    const [heads, kept] = [await this.lostHeads(lineage), await this.ledger.cursor()];
    const lost = heads.map(({ shard, size, root }) => ({
      shard,
      size,
      root: root.toString('base64'),
      kept: kept[shard] ?? 0,
    }));
    const { data, error } = resumptionSchema.safeParse({ from: lineage.origin, origin, reason, lost });
    if (error) {
      const { path, message } = describeIssues(error);
      throw new ProbativeError('BAD_INPUT', `The ${path.join('.')} is not usable: ${message}.`);
    }
    if (originsOf(lineage).includes(origin) || this.folder?.read(origin).length)
      throw new ProbativeError('CONFLICT', `The origin ${origin} has been used before. Choose another.`);
    if (lost.length === 0 && !force)
      throw new ProbativeError(
        'CONFLICT',
        `${lineage.origin} extends every checkpoint that this server knows of, so nothing was changed. If a witness or an auditor's pins show a loss, pass --force.`,
      );
    const envelopes = admit([resumptionDraft(data)], submitter);
    const outcomes = await this.log.append(envelopes, { wait: true });
    const restore = (await this.ledger.lineage()).restores.find(({ eventId }) => eventId === envelopes[0]?.id);
    if (restore) return restore;
    throw outcomes
      ? new ProbativeError('CONFLICT', 'Someone else has just resumed this ledger.')
      : new ProbativeError('UNAVAILABLE', 'The restore is in the topic, and takes effect when a projector records it.');
  }

  /** The heads are read first, so that none is of a later moment than the cursor. */
  private async lostHeads(lineage: Lineage): Promise<ShardRoot[]> {
    const heads = await this.heads(lineage);
    if (heads.length === 0) return [];
    return largestOf(await new History(this.ledger.db, this.log).lostOf(heads, await this.ledger.cursor()));
  }

  private async store(db: Database, { restores }: Lineage, heads: ShardRoot[]): Promise<void> {
    const rows = heads.map(({ shard, size, root }) => sql`(${sql.join([shard, size, root, restores.length])})`);
    await sql`
      insert into signed_checkpoints as stored values ${sql.join(rows)}
      on conflict (shard) do update set size = excluded.size, root = excluded.root, restores = excluded.restores
      where (excluded.restores, excluded.size) >= (stored.restores, stored.size)
        and (excluded.restores, excluded.root) <> (stored.restores, stored.root)`.execute(db);
  }
}

async function assertConsistent(trees: TreeReader, signed: ShardRoot[], checkpoints: Checkpoint[]): Promise<void> {
  const pairs = signed.flatMap((before) => {
    const now = checkpoints[before.shard];
    return now ? [{ shard: now.shard, sizes: [before.size, now.size] satisfies [number, number], before, now }] : [];
  });
  const proofs = await trees.consistencyProofs(pairs);
  const broken = pairs.find(({ before, now }, i) => !areConsistent(before, now, proofs[i] ?? []));
  if (!broken) return;
  throw new ProbativeError(
    'CONFLICT',
    `Refusing to sign: shard ${broken.shard} contradicts a checkpoint that was signed before. Run \`probative verify --ledger\`.`,
  );
}
