import type { CosignedCheckpoint, LedgerEvent } from '#lib/domain/events';
import { checkpointText, type SignedCheckpoint } from '#lib/domain/proofs';
import { PATHS } from '#lib/domain/verifier';
import type { CosignaturesAsOf } from '#lib/read/projections';
import type { TreeReader } from '#lib/write/ledger';
import { inBase64 } from './notary.js';

interface File {
  path: string;
  text: string;
}

/** Chooses the cosignatures that one bundle needs. */
export class WitnessedCheckpoints {
  private readonly written = new Set<string>();

  constructor(
    private readonly cosignatures: CosignaturesAsOf,
    private readonly trees: TreeReader,
    private readonly checkpoints: SignedCheckpoint[],
  ) {}

  /** Those that first covered these events. */
  async covering(events: LedgerEvent[]): Promise<File[]> {
    const trees = events.map(({ shard, position }) => ({ shard, size: position + 1 }));
    return this.lines(await this.cosignatures.firstFrom(trees));
  }

  /** The bundle's checkpoints with their own cosignatures, and the nearest of a witness that was behind or ahead. */
  async finish(): Promise<File[]> {
    const latest = await this.cosignatures.lastUpTo(this.checkpoints);
    const own = this.checkpoints.map((checkpoint) => {
      const text = checkpointText(checkpoint);
      const lines = latest.filter((each) => checkpointText(each) === text).map(({ line }) => line);
      for (const line of lines) this.written.add(line);
      return { path: PATHS.checkpoint(checkpoint.shard), text: checkpoint.note + lines.join('') };
    });
    return [...own, ...(await this.lines([...latest, ...(await this.cosignatures.firstFrom(this.checkpoints))]))];
  }

  private async lines(found: CosignedCheckpoint[]): Promise<File[]> {
    const fresh = await this.ofThisHistory(
      found.filter(({ line }) => !this.written.has(line) && this.written.add(line)),
    );
    if (fresh.length === 0) return [];
    const proofs = await this.trees.consistencyProofs(
      fresh.map(({ shard, size }) => ({ shard, sizes: [size, this.checkpoints[shard]?.size ?? 0] })),
    );
    return fresh.map((each, i) => {
      const entry = { note: `${checkpointText(each)}\n${each.line}`, proof: inBase64(proofs[i] ?? []) };
      return { path: PATHS.witnessed, text: `${JSON.stringify(entry)}\n` };
    });
  }

  /** What was cosigned under an earlier origin may be of events that a restore lost. */
  private async ofThisHistory(found: CosignedCheckpoint[]): Promise<CosignedCheckpoint[]> {
    const possible = found.filter(({ origin, shard, size }) => {
      const own = this.checkpoints[shard];
      return own && (origin === own.origin || size <= own.size);
    });
    const roots = possible.length > 0 ? await this.trees.rootsOf(possible) : [];
    return possible.filter(({ root }, i) => roots[i]?.equals(root));
  }
}
