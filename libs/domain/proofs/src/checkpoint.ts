import type { KeyObject } from 'node:crypto';
import { openNote, signNote } from './note.js';
import { ProofError } from './proof-error.js';
import { HASH_BYTES, rootOf } from './tree.js';
import { strictBase64, type VerifierKey } from './verifier-key.js';
import { verifyConsistency } from './verify-proof.js';

export interface TreeHead {
  size: number;
  root: Buffer;
}

/** C2SP tlog-checkpoint. Each shard is a log of its own, named `ORIGIN/SHARD`. */
export interface Checkpoint extends TreeHead {
  origin: string;
  shard: number;
}

export interface SignedCheckpoint extends Checkpoint {
  note: string;
}

export const logName = ({ origin, shard }: Pick<Checkpoint, 'origin' | 'shard'>): string => `${origin}/${shard}`;

export function checkpointText(checkpoint: Checkpoint): string {
  return `${logName(checkpoint)}\n${checkpoint.size}\n${checkpoint.root.toString('base64')}\n`;
}

export function signCheckpoint(checkpoint: Checkpoint, privateKey: KeyObject): string {
  return signNote(checkpointText(checkpoint), checkpoint.origin, privateKey);
}

/** Reads what a checkpoint says, with no check of who said it. */
export function parseCheckpoint(text: string): Checkpoint {
  const [, origin, shard, size, encoded = ''] = /^(.+)\/(0|[1-9]\d{0,2})\n(0|[1-9]\d{0,14})\n(.+)\n/.exec(text) ?? [];
  const root = strictBase64(encoded);
  if (origin === undefined || root?.length !== HASH_BYTES) throw new ProofError('it is not a checkpoint of a shard');
  return { origin, shard: Number(shard), size: Number(size), root };
}

export function openCheckpoint(note: string, keys: VerifierKey[]): Checkpoint {
  return parseCheckpoint(openNote(note, keys));
}

/** Whether the proof shows that the smaller tree is the start of the larger. From the empty tree it must be empty. */
export function areConsistent(a: TreeHead, b: TreeHead, proof: Buffer[]): boolean {
  const [older, newer] = a.size <= b.size ? [a, b] : [b, a];
  if (older.size > 0)
    return verifyConsistency({
      oldSize: older.size,
      oldRoot: older.root,
      newSize: newer.size,
      newRoot: newer.root,
      proof,
    });
  return proof.length === 0 && [older, newer].every(({ size, root }) => size > 0 || root.equals(rootOf([])));
}
