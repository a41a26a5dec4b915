import { sum } from 'es-toolkit';
import { z } from 'zod';
import { countOf } from '#lib/domain/events';
import type { BundledEvent } from '#lib/domain/kinds';
import { EMPTY_TREE, extendTree, HASH_BYTES, rootOf, verifyInclusion, type Checkpoint } from '#lib/domain/proofs';
import { PATHS } from '../statement.js';
import { readLines, sizeOf, type Archive } from './archive.js';
import { parseAt, VerificationFault } from './fault.js';

/** Ties events to the signed trees. */
export interface Inclusion {
  check(event: BundledEvent, leafHash: Buffer, place: string): Promise<void> | void;
  finish(): Promise<void> | void;
  /** A shard's root at an earlier size, if the bundle holds all its leaves. */
  rootAt?: (shard: number, size: number) => Buffer;
}

export const proofSchema = z.array(z.base64().transform((hash) => Buffer.from(hash, 'base64'))).max(64);

const notInTree = (place: string, { leaf, shard, position }: BundledEvent): VerificationFault =>
  new VerificationFault(
    'NOT_IN_TREE',
    `${place}: event ${leaf.id} is not at position ${position} of the signed tree of shard ${shard}.`,
  );

/** Line n of the proofs belongs to line n of the events. */
export function byProofs(archive: Archive, checkpoints: Checkpoint[]): Inclusion {
  // Throws if the file is missing.
  sizeOf(archive, PATHS.inclusion);
  const lines = readLines(archive, PATHS.inclusion);
  return {
    async check(event, leafHash, place) {
      const { value: line } = await lines.next();
      const checkpoint = checkpoints[event.shard];
      const proof = line && parseAt(`The proof of ${place}`, proofSchema, line);
      if (!proof || !checkpoint || !verifyInclusion({ index: event.position, leafHash, proof, ...checkpoint }))
        throw notInTree(place, event);
    },
    async finish() {
      if (!(await lines.next()).done)
        throw new VerificationFault('BAD_FORMAT', `${PATHS.inclusion} has more proofs than there are events.`);
    },
  };
}

/** Proven events have different positions, so counting them shows that none after these sizes was left out. */
export function completeSince(since: number[], checkpoints: Checkpoint[], proofs: Inclusion): Inclusion {
  const held = checkpoints.map(() => 0);
  return {
    async check(event, leafHash, place) {
      await proofs.check(event, leafHash, place);
      const { shard, position } = event;
      if (position >= (since[shard] ?? 0)) held[shard] = (held[shard] ?? 0) + 1;
    },
    async finish() {
      await proofs.finish();
      for (const { shard, size } of checkpoints) {
        const recorded = size - (since[shard] ?? 0);
        if (held[shard] === recorded) continue;
        throw new VerificationFault(
          'LEDGER_INCOMPLETE',
          `Shard ${shard} recorded ${countOf(recorded, 'event')} in the period, and the bundle holds ${held[shard] ?? 0} of them.`,
        );
      }
    },
  };
}

const LEAVES_AT_ONCE = 4096;
/** No event's line is shorter, which bounds what a checkpoint can make us allocate. */
const MIN_LINE_BYTES = 200;

/** With every event present the trees are built again, which also proves that none was left out. It takes 33 bytes an event. */
export function byWholeTrees(checkpoints: Checkpoint[], eventBytes: number): Inclusion {
  const total = sum(checkpoints.map(({ size }) => size));
  if (total * MIN_LINE_BYTES > eventBytes) {
    throw new VerificationFault(
      'LEDGER_INCOMPLETE',
      `The checkpoints cover ${total} events, more than ${PATHS.events} can hold.`,
    );
  }
  const shards = checkpoints.map(({ size }) => ({ hashes: Buffer.alloc(size * HASH_BYTES), seen: Buffer.alloc(size) }));

  function rootAt(shard: number, size: number): Buffer {
    const hashes = shards[shard]?.hashes ?? Buffer.alloc(0);
    const leaf = (index: number): Buffer => hashes.subarray(index * HASH_BYTES, (index + 1) * HASH_BYTES);
    let tree = EMPTY_TREE;
    while (tree.size < size) {
      const start = tree.size;
      ({ tree } = extendTree(
        tree,
        Array.from({ length: Math.min(LEAVES_AT_ONCE, size - start) }, (_, i) => leaf(start + i)),
      ));
    }
    return rootOf(tree.hashes);
  }

  return {
    rootAt,
    check(event, leafHash, place) {
      const shard = shards[event.shard];
      if (shard?.seen[event.position] !== 0) throw notInTree(place, event);
      shard.seen[event.position] = 1;
      shard.hashes.set(leafHash, event.position * HASH_BYTES);
    },
    finish() {
      for (const { shard, size, root } of checkpoints) {
        const missing = shards[shard]?.seen.indexOf(0) ?? -1;
        if (missing !== -1)
          throw new VerificationFault(
            'LEDGER_INCOMPLETE',
            `The event at position ${missing} of shard ${shard} is left out.`,
          );
        if (!rootAt(shard, size).equals(root))
          throw new VerificationFault('NOT_IN_TREE', `The events of shard ${shard} do not give its signed root.`);
      }
    },
  };
}
