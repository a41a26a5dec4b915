import { countOf, messageOf, printable, type CosignedCheckpoint } from '#lib/domain/events';
import {
  ADD_CHECKPOINT,
  checkpointText,
  cosignaturesBy,
  formatVerifierKey,
  formatWitnessRequest,
  logName,
  MAX_WITNESS_BYTES,
  parseNote,
  type NamedKey,
  type SignedCheckpoint,
} from '#lib/domain/proofs';
import type { TreeReader } from '#lib/write/ledger';

const MAX_TRIES = 4;

const REFUSALS: Partial<Record<number, string>> = {
  403: 'it does not trust the signing key. Give its operator `probative keys public` again',
  404: 'it does not know this origin, or the address is wrong. Give its operator `probative keys public`',
  422: 'it has cosigned another history of this origin. See docs/witnesses.md#after-a-restore',
};

/** The witness has cosigned a larger tree: a later one from another replica, or one that this database has lost. */
export class WitnessAhead extends Error {}

async function boundedText({ body }: Response): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_WITNESS_BYTES) throw new Error(`its reply is over ${MAX_WITNESS_BYTES} bytes`);
  }
  return bytes.toString();
}

/** Asks one witness, and trusts nothing that it says but a good cosignature. */
export class WitnessClient {
  readonly verifierKey: string;
  /** What it last cosigned of each log, as far as this process knows. */
  private readonly sizes = new Map<string, number>();

  constructor(
    readonly key: NamedKey,
    private readonly url: string,
    private readonly trees: TreeReader,
  ) {
    this.verifierKey = formatVerifierKey(key.name, key.key, 'witness');
  }

  cosignedSize(log: string): number | undefined {
    return this.sizes.get(log);
  }

  /** Call it once they are recorded. Until then their shards count as grown, and are sent again. */
  remember(cosigned: CosignedCheckpoint[]): void {
    for (const each of cosigned) this.sizes.set(logName(each), Math.max(each.size, this.sizes.get(logName(each)) ?? 0));
  }

  async cosign({ note, ...checkpoint }: SignedCheckpoint, signal: AbortSignal): Promise<CosignedCheckpoint> {
    const [log, { shard, size }] = [logName(checkpoint), checkpoint];
    let oldSize = Math.min(this.sizes.get(log) ?? 0, size);
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const proof = await this.trees.consistencyProof(shard, oldSize, size);
      const { status, text } = await this.post(formatWitnessRequest({ oldSize, proof, note }), signal);
      if (status === 200) {
        const [cosignature] = cosignaturesBy(this.key, parseNote(`${checkpointText(checkpoint)}\n${text}`));
        if (!cosignature) throw new Error('its reply has no cosignature by the key in PROBATIVE_WITNESSES');
        return { ...checkpoint, ...cosignature, witness: this.verifierKey };
      }
      // An earlier edition of the protocol answers another root of the same size with 409.
      const isFork = status === 409 && Number(text) === oldSize;
      if (status !== 409 || isFork || !/^\d{1,15}\n?$/.test(text))
        throw new Error(REFUSALS[isFork ? 422 : status] ?? `it answered ${status}`);
      oldSize = Number(text);
      if (oldSize > size)
        throw new WitnessAhead(
          `it has cosigned ${countOf(oldSize, 'event')} of shard ${shard}, and the ledger has ${size}. See docs/witnesses.md#after-a-restore`,
        );
    }
    throw new Error(`its size of shard ${shard} kept changing`);
  }

  private async post(body: string, signal: AbortSignal): Promise<{ status: number; text: string }> {
    try {
      const url = this.url.replace(/\/+$/, '') + ADD_CHECKPOINT;
      const response = await fetch(url, { method: 'POST', body, redirect: 'manual', signal });
      return { status: response.status, text: await boundedText(response) };
    } catch (error) {
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      throw new Error(`no usable reply: ${printable(messageOf(cause))}`, { cause: error });
    }
  }
}
