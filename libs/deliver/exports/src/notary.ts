import { range } from 'es-toolkit';
import { z } from 'zod';
import type { Config } from '#lib/platform/config';
import {
  canonicalJson,
  leafHashOf,
  leafOf,
  originsOf,
  ProbativeError,
  type Cursor,
  type LedgerEvent,
} from '#lib/domain/events';
import { TreeReader, type Ledger } from '#lib/write/ledger';
import {
  checkpointText,
  formatVerifierKey,
  logName,
  signCheckpoint,
  signText,
  type SignedCheckpoint,
} from '#lib/domain/proofs';
import type { SignedHistory } from './signed-history.js';
import { loadSigningKeys, pemOf } from './signing-keys.js';

export interface PublicKey {
  verifierKey: string;
  shardKeys: string[];
  pem: string;
  current: boolean;
}

/** Hashes are in base64. */
export const inclusionProofSchema = z.object({
  shard: z.int(),
  position: z.int(),
  treeSize: z.int(),
  leaf: z.string().describe('As canonical JSON: the bytes that are hashed.'),
  leafHash: z.string(),
  hashes: z.array(z.string()),
});
export type InclusionProof = z.infer<typeof inclusionProofSchema>;

export const consistencyProofSchema = z.object({
  shard: z.int(),
  oldSize: z.int(),
  newSize: z.int(),
  hashes: z.array(z.string()),
});
export type ConsistencyProof = z.infer<typeof consistencyProofSchema>;

export const inBase64 = (hashes: Buffer[]): string[] => hashes.map((hash) => hash.toString('base64'));

/** Signs the trees, and proves what is in them. */
export class Notary {
  private readonly trees: TreeReader;

  constructor(
    private readonly ledger: Ledger,
    private readonly signed: SignedHistory,
    private readonly config: Config,
  ) {
    this.trees = new TreeReader(ledger.db);
  }

  /** Each key under each origin that the ledger has had, so that earlier pins and exports still verify. */
  async publicKeys(): Promise<PublicKey[]> {
    const lineage = await this.ledger.lineage();
    const { publicKeys } = loadSigningKeys(this.config);
    return originsOf(lineage).flatMap((origin) =>
      publicKeys.map((key, i) => ({
        verifierKey: formatVerifierKey(origin, key),
        shardKeys: range(lineage.shards).map((shard) => formatVerifierKey(logName({ origin, shard }), key)),
        pem: pemOf(key),
        current: i === 0 && origin === lineage.origin,
      })),
    );
  }

  /** One for each shard, as it is now or at a cursor. */
  async checkpoints(at?: Cursor): Promise<SignedCheckpoint[]> {
    const { privateKey } = loadSigningKeys(this.config);
    const lineage = await this.ledger.lineage();
    const cursor = at ?? (await this.ledger.cursor());
    const checkpoints = (await this.trees.rootsAt(cursor)).map((root, shard) => ({
      origin: lineage.origin,
      shard,
      size: cursor[shard] ?? 0,
      root,
    }));
    await this.signed.noteAsSigned(lineage, checkpoints);
    return checkpoints.map((checkpoint) => ({ ...checkpoint, note: signCheckpoint(checkpoint, privateKey) }));
  }

  /** Signed under each shard's own name too, since some witnesses need a key's name to be the origin line. */
  async checkpointsForWitnesses(at?: Cursor): Promise<SignedCheckpoint[]> {
    const { privateKey } = loadSigningKeys(this.config);
    return (await this.checkpoints(at)).map((each) => ({
      ...each,
      note: each.note + signText(checkpointText(each), logName(each), privateKey),
    }));
  }

  async inclusionProof(event: LedgerEvent, atSize?: number | null): Promise<InclusionProof> {
    const { shard, position } = event;
    const treeSize = await this.sizeWithin(shard, atSize, position + 1);
    const [hashes = []] = await this.trees.inclusionProofs([{ shard, position, size: treeSize }]);
    return {
      shard,
      position,
      treeSize,
      leaf: canonicalJson(leafOf(event)),
      leafHash: leafHashOf(event).toString('base64'),
      hashes: inBase64(hashes),
    };
  }

  async consistencyProof(shard: number, oldSize: number, atSize?: number | null): Promise<ConsistencyProof> {
    await this.sizeWithin(shard, oldSize, 0);
    const newSize = await this.sizeWithin(shard, atSize, oldSize);
    return { shard, oldSize, newSize, hashes: inBase64(await this.trees.consistencyProof(shard, oldSize, newSize)) };
  }

  private async sizeWithin(shard: number, asked: number | null | undefined, least: number): Promise<number> {
    const size = (await this.ledger.cursor())[shard];
    if (size === undefined) throw new ProbativeError('NOT_FOUND', `The ledger has no shard ${shard}.`);
    const chosen = asked ?? size;
    if (Number.isSafeInteger(chosen) && chosen >= least && chosen <= size) return chosen;
    throw new ProbativeError(
      'BAD_INPUT',
      `The size ${chosen} must be from ${least} to ${size}, the size of shard ${shard}.`,
    );
  }
}
