import { setTimeout as sleep } from 'node:timers/promises';
import { compact, sumBy, uniqBy } from 'es-toolkit';
import type { Logger } from 'pino';
import { cosignedDraft, messageOf, ProbativeError, type CosignedCheckpoint, type Cursor } from '#lib/domain/events';
import { logName, parseNamedKeys, type SignedCheckpoint } from '#lib/domain/proofs';
import type { Config } from '#lib/platform/config';
import { latestCosigned } from '#lib/read/projections';
import { admit } from '#lib/write/intake';
import { TreeReader, type EventLog, type Ledger } from '#lib/write/ledger';
import { WitnessAhead, WitnessClient } from './witness-client.js';
import { backlogBeyond, type WitnessStatus } from './witness-status.js';

/** The longest that a round, and so an export, waits for a witness. */
const PATIENCE_MS = 5000;

export interface WitnessParts {
  config: Config;
  ledger: Ledger;
  log: EventLog;
  logger: Logger;
  /** Signs each shard for witnesses, as it is now or at a cursor. */
  sign: (at?: Cursor) => Promise<SignedCheckpoint[]>;
}

function clientsOf({ config, ledger }: WitnessParts): WitnessClient[] {
  const clients = (config.witnesses ?? []).flatMap(({ key, url }, i) => {
    try {
      return parseNamedKeys(key, 'witness').map((named) => new WitnessClient(named, url, new TreeReader(ledger.db)));
    } catch (error) {
      const cause = messageOf(error).replace('line 1', 'it');
      throw new ProbativeError('MISCONFIGURED', `Invalid setting. Key ${i + 1} of PROBATIVE_WITNESSES: ${cause}.`);
    }
  });
  return uniqBy(clients, ({ verifierKey }) => verifierKey);
}

/** The operator's side: has checkpoints cosigned, and records the cosignatures. No write waits for any of it. */
export class Witnesses {
  private readonly clients: WitnessClient[];
  private readonly errors = new Map<WitnessClient, string>();

  constructor(private readonly parts: WitnessParts) {
    this.clients = clientsOf(parts);
  }

  /** Asks every witness about every shard, grown or not, so that each says what it had seen as of now. */
  async cosignAll(at: Cursor): Promise<CosignedCheckpoint[]> {
    if (this.clients.length === 0) return [];
    const checkpoints = await this.parts.sign(at);
    return (await Promise.all(this.clients.map((client) => this.round(client, checkpoints)))).flat();
  }

  /** Sends the shards that have grown until it is stopped. Each witness has its own rounds. */
  async follow(stop: AbortSignal): Promise<void> {
    const following = this.clients.map(async (client) => {
      while (!stop.aborted) {
        await this.sendGrown(client, stop).catch((error: unknown) => this.noteFailure(client, error));
        await sleep(this.parts.config.witnessSeconds * 1000, undefined, { signal: stop }).catch(() => undefined);
      }
    });
    await Promise.all(following);
  }

  async statuses(): Promise<WitnessStatus[]> {
    if (this.clients.length === 0) return [];
    const { ledger } = this.parts;
    const { origin, shards } = await ledger.lineage();
    const statuses = this.clients.map(async (client) => {
      const latest = await latestCosigned(ledger.db, { origin, shards, witness: client.verifierKey });
      const sizes = Array.from({ length: shards }, (_, i) => latest.find(({ shard }) => shard === i)?.size ?? 0);
      const backlog = await backlogBeyond(ledger.db, sizes);
      return {
        name: client.key.name,
        verifierKey: client.verifierKey,
        lastCosignedAt:
          latest
            .map(({ at }) => at)
            .sort()
            .at(-1) ?? null,
        eventsBehind: sumBy(backlog, ({ events }) => events),
        behindSince: compact(backlog.map(({ since }) => since)).sort()[0] ?? null,
        error: this.errors.get(client) ?? null,
      };
    });
    return Promise.all(statuses);
  }

  private async sendGrown(client: WitnessClient, stop: AbortSignal): Promise<void> {
    const { ledger, sign } = this.parts;
    const { origin, shards } = await ledger.lineage();
    const sizes = Array.from({ length: shards }, (_, shard) => client.cosignedSize(logName({ origin, shard })) ?? 0);
    const backlog = await backlogBeyond(ledger.db, sizes);
    if (backlog.every(({ events }) => events === 0)) return;
    const grown = (await sign()).filter(({ shard }) => backlog[shard]?.events !== 0);
    await this.round(client, grown, stop);
  }

  private async round(
    client: WitnessClient,
    checkpoints: SignedCheckpoint[],
    stop?: AbortSignal,
  ): Promise<CosignedCheckpoint[]> {
    const ending = new AbortController();
    const end = (): void => ending.abort(new Error(`none within ${PATIENCE_MS / 1000} seconds`));
    const timer = setTimeout(end, PATIENCE_MS);
    stop?.addEventListener('abort', end);
    const results = await Promise.allSettled(checkpoints.map((each) => this.cosign(client, each, ending.signal)));
    clearTimeout(timer);
    stop?.removeEventListener('abort', end);

    const failure = results.find((result) => result.status === 'rejected');
    if (!failure) this.errors.delete(client);
    else if (!stop?.aborted) this.noteFailure(client, failure.reason);
    const cosigned = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    if (cosigned.length === 0) return [];
    // Only an export needs to see them recorded.
    await this.parts.log.append(admit([cosignedDraft(client.verifierKey, cosigned)], 'probative'), { wait: !stop });
    client.remember(cosigned);
    return cosigned;
  }

  /** A witness never goes back, so where another round has overtaken this one, the present tree stands in. */
  private async cosign(
    client: WitnessClient,
    signed: SignedCheckpoint,
    signal: AbortSignal,
  ): Promise<CosignedCheckpoint> {
    try {
      return await client.cosign(signed, signal);
    } catch (error) {
      const present = error instanceof WitnessAhead ? (await this.parts.sign())[signed.shard] : undefined;
      if (present && present.size > signed.size) return this.cosign(client, present, signal);
      throw error;
    }
  }

  private noteFailure(client: WitnessClient, error: unknown): void {
    const cause = messageOf(error).replace(/\.$/, '');
    if (this.errors.get(client) !== cause)
      this.parts.logger.warn({ witness: client.key.name, cause }, 'A witness has not cosigned');
    this.errors.set(client, cause);
  }
}
