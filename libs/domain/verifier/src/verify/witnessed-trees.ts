import { bisector } from 'd3-array';
import { minBy, sumBy } from 'es-toolkit';
import { z } from 'zod';
import { compareText, countOf } from '#lib/domain/events';
import {
  areConsistent,
  cosignaturesBy,
  parseCheckpoint,
  parseNote,
  type Checkpoint,
  type NamedKey,
  type SignedCheckpoint,
} from '#lib/domain/proofs';
import { PATHS } from '../statement.js';
import { holds, readLines, type Archive } from './archive.js';
import { parseAt, signedAt, VerificationFault } from './fault.js';
import { proofSchema } from './inclusion.js';

const entrySchema = z.object({ note: z.string().max(64 * 1024), proof: proofSchema });

export interface WitnessAccount {
  name: string;
  /** How many of the bundle's checkpoints it cosigned, or a later one that extends it. */
  checkpoints: number;
  /** How many events of the signed trees it had not seen. */
  eventsBehind: number;
  /** If it cosigned all: as of then it had seen no event beyond the signed trees, but for `eventsAhead`. */
  asOf: string | null;
  eventsAhead: number;
}

interface Seen extends Pick<Checkpoint, 'origin' | 'size'> {
  at: string;
}

const bySize = bisector<Seen, number>(({ size }) => size);

/** What one witness had seen of one shard, and when. */
class Sightings {
  private all: Seen[] = [];
  /** By size, and so by time: without any that a larger one preceded. */
  private first: Seen[] = [];

  add(seen: Seen): void {
    this.all.push(seen);
  }

  index(): void {
    this.all = this.all.sort((a, b) => b.size - a.size || compareText(a.at, b.at));
    for (const seen of this.all) if (seen.at < (this.first.at(-1)?.at ?? '~')) this.first.push(seen);
    this.first = this.first.reverse();
  }

  firstCovering(position: number): string | undefined {
    return this.first[bySize.left(this.first, position + 1)]?.at;
  }

  /** A cosignature under another origin dates events, and rules out no second history under this one. */
  of({ origin, size }: Checkpoint): { at: string | null; behind: number; ahead: number } {
    const own = this.all.filter((seen) => seen.origin === origin);
    const nearest = own.findLast((seen) => seen.size >= size);
    if (nearest) return { at: nearest.at, behind: 0, ahead: nearest.size - size };
    return { at: null, behind: size - (own[0]?.size ?? 0), ahead: 0 };
  }
}

/** The cosignatures in a bundle by the auditor's witnesses, each proven to be of the bundle's own history. */
export class WitnessedTrees {
  /** By witness, then by shard. */
  private readonly sightings: Sightings[][];

  private constructor(
    private readonly checkpoints: SignedCheckpoint[],
    private readonly witnesses: NamedKey[],
    readonly quorum: number,
  ) {
    this.sightings = witnesses.map(() => checkpoints.map(() => new Sightings()));
  }

  static async read(
    archive: Archive,
    checkpoints: SignedCheckpoint[],
    witnesses: NamedKey[],
    quorum = witnesses.length,
  ): Promise<WitnessedTrees> {
    const trees = new WitnessedTrees(checkpoints, witnesses, quorum);
    for (const { shard, note } of checkpoints) trees.add(PATHS.checkpoint(shard), { note, proof: [] });
    let number = 0;
    for await (const line of holds(archive, PATHS.witnessed) ? readLines(archive, PATHS.witnessed) : []) {
      const place = `${PATHS.witnessed} line ${++number}`;
      trees.add(place, parseAt(place, entrySchema, line));
    }
    for (const sightings of trees.sightings.flat()) sightings.index();
    return trees;
  }

  /** When a quorum had seen the event at a position. Null if none has. */
  timeOf({ shard, position }: { shard: number; position: number }): string | null {
    const times = this.sightings.flatMap((byShard) => byShard[shard]?.firstCovering(position) ?? []);
    return times.sort()[this.quorum - 1] ?? null;
  }

  get accounts(): WitnessAccount[] {
    return this.witnesses.map(({ name }, witness) => {
      const shards = this.checkpoints.flatMap((each) => this.sightings[witness]?.[each.shard]?.of(each) ?? []);
      const times = shards.flatMap(({ at }) => at ?? []);
      const asOf = times.length === shards.length ? (minBy(times, Date.parse) ?? null) : null;
      const [eventsBehind, eventsAhead] = [sumBy(shards, ({ behind }) => behind), sumBy(shards, ({ ahead }) => ahead)];
      return { name, checkpoints: times.length, eventsBehind, asOf, eventsAhead };
    });
  }

  /** Why the bundle is not witnessed, or null if it is. */
  get shortfall(): string | null {
    for (const checkpoint of this.checkpoints) {
      const count = this.sightings.filter((byShard) => byShard[checkpoint.shard]?.of(checkpoint).at).length;
      if (count < this.quorum)
        return `The checkpoint of shard ${checkpoint.shard} is cosigned by ${count} of your ${countOf(this.witnesses.length, 'witness key')}, and the quorum is ${this.quorum}. A witness was away, or has been shown another history.`;
    }
    return null;
  }

  private add(place: string, { note, proof }: z.infer<typeof entrySchema>): void {
    const { cosigned, byWitness } = signedAt(place, () => {
      const parsed = parseNote(note);
      return {
        cosigned: parseCheckpoint(parsed.text),
        byWitness: this.witnesses.map((key) => cosignaturesBy(key, parsed)),
      };
    });
    const { origin, shard, size } = cosigned;
    const own = this.checkpoints[shard];
    if (!own || !areConsistent(cosigned, own, proof))
      throw new VerificationFault(
        'HISTORY_REWRITTEN',
        `${place} is a checkpoint of another history than the bundle's.`,
      );
    for (const [witness, cosignatures] of byWitness.entries())
      for (const { at } of cosignatures) this.sightings[witness]?.[shard]?.add({ origin, size, at });
  }
}
