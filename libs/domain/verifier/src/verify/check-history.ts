import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { listOf, originsOf, ProbativeError, type Lineage } from '#lib/domain/events';
import {
  areConsistent,
  logName,
  openCheckpoint,
  splitNotes,
  type Checkpoint,
  type SignedCheckpoint,
  type VerifierKey,
} from '#lib/domain/proofs';
import { PATHS, type ExportScope, type Predicate } from '../statement.js';
import { holds, readWhole, type Archive } from './archive.js';
import { parseAt, signedAt, VerificationFault } from './fault.js';
import { proofSchema, type Inclusion } from './inclusion.js';

const MAX_NOTE_BYTES = 64 * 1024;
const MAX_PROOFS_BYTES = 16 * 1024 * 1024;

const consistencySchema = z.array(z.object({ shard: z.int(), oldSize: z.int(), proof: proofSchema }));

const isKeyOf = ({ name }: VerifierKey, origin: string): boolean =>
  name === null || name === origin || name.replace(/\/\d{1,3}$/, '') === origin;

/** The ledgers that the auditor's keys are named for, beside these. */
export const otherOrigins = (keys: VerifierKey[], origins: string[]): string[] =>
  uniq(keys.flatMap((key) => (origins.some((origin) => isKeyOf(key, origin)) ? [] : (key.name ?? []))));

/** A witness holds each origin to one history, so one key under a second origin could show a second history. */
function keysOf(origin: string, keys: VerifierKey[]): VerifierKey[] {
  const own = keys.filter((key) => isKeyOf(key, origin));
  if (own.length > 0) return own;
  throw new ProbativeError(
    'BAD_INPUT',
    `Nothing was verified: the bundle is of the ledger ${origin}, and --key is for ${listOf(otherOrigins(keys, []))}. If the operator went on under a new origin after a restore, ask for \`probative keys public\` again, and verify with your pins. Otherwise this is another ledger.`,
  );
}

export async function readCheckpoints(
  archive: Archive,
  { origin, shards }: Predicate,
  keys: VerifierKey[],
): Promise<SignedCheckpoint[]> {
  const own = keysOf(origin, keys);
  const checkpoints: SignedCheckpoint[] = [];
  for (let shard = 0; shard < shards; shard++) {
    const path = PATHS.checkpoint(shard);
    const note = (await readWhole(archive, path, MAX_NOTE_BYTES)).toString();
    const checkpoint = signedAt(path, () => openCheckpoint(note, own));
    if (checkpoint.origin !== origin || checkpoint.shard !== shard) {
      throw new VerificationFault(
        'BAD_FORMAT',
        `${path} is a checkpoint of ${logName(checkpoint)}, and not of ${origin}/${shard}.`,
      );
    }
    checkpoints.push({ ...checkpoint, note });
  }
  return checkpoints;
}

/** Throws a ProofError, since a fault in the pins is none of the bundle's. */
export function openPinned(text: string, keys: VerifierKey[]): Checkpoint[] {
  return splitNotes(text).map((note) => openCheckpoint(note, keys));
}

/** The size of each shard's latest pin, or null if it has none. */
export function pinnedSizes(pins: Checkpoint[], shards: number): (number | null)[] {
  const sizes = new Array<number | null>(shards).fill(null);
  for (const { shard, size } of pins) if (shard < shards) sizes[shard] = Math.max(size, sizes[shard] ?? 0);
  return sizes;
}

/** The tree that a pinned checkpoint must be a prefix of. */
export function treeExtending(pinned: Checkpoint, current: Checkpoint[], lineage: Lineage): Checkpoint {
  const now = current[pinned.shard];
  if (!now || !originsOf(lineage).includes(pinned.origin))
    throw new VerificationFault(
      'HISTORY_REWRITTEN',
      `The pinned checkpoint of ${logName(pinned)} is of another ledger.`,
    );
  if (now.size >= pinned.size) return now;
  const message = `Shard ${now.shard} has ${now.size} events, and had ${pinned.size} when it was pinned: events were removed, or the pin is the later of the two.`;
  throw new VerificationFault('HISTORY_REWRITTEN', message);
}

export function historyRewritten({ shard, size }: Checkpoint): VerificationFault {
  return new VerificationFault(
    'HISTORY_REWRITTEN',
    `The first ${size} events of shard ${shard} are not those of the earlier checkpoint.`,
  );
}

/** For each pin, why the trees were not shown to extend it, or null if they were. */
export async function judgePins(
  archive: Archive,
  pins: Checkpoint[],
  current: Checkpoint[],
  { rootAt }: Inclusion,
  lineage: Lineage,
): Promise<(VerificationFault | null)[]> {
  const proofs = holds(archive, PATHS.consistency)
    ? parseAt(PATHS.consistency, consistencySchema, await readWhole(archive, PATHS.consistency, MAX_PROOFS_BYTES))
    : [];

  function extendsPin(pin: Checkpoint): boolean {
    const now = treeExtending(pin, current, lineage);
    if (pin.size === 0 || pin.size === now.size) return areConsistent(pin, now, []);
    if (rootAt) return pin.root.equals(rootAt(pin.shard, pin.size));
    const proof = proofs.find(({ shard, oldSize }) => shard === pin.shard && oldSize === pin.size)?.proof;
    if (proof) return areConsistent(pin, now, proof);
    throw new VerificationFault(
      'NO_CONSISTENCY_PROOF',
      `The bundle has no proof from size ${pin.size} of shard ${pin.shard}. Ask for an export made with the same --since.`,
    );
  }

  return pins.map((pin) => {
    try {
      return extendsPin(pin) ? null : historyRewritten(pin);
    } catch (error) {
      if (error instanceof VerificationFault) return error;
      throw error;
    }
  });
}

/** Whether a period is known to begin where the auditor left off. One that begins later hides what lies between. */
export function followsPins(scope: ExportScope, pins: Checkpoint[], shards: number): boolean {
  if (scope.kind !== 'period') return false;
  const pinned = pinnedSizes(pins, shards);
  for (const [shard, size] of pinned.entries()) {
    const start = scope.since[shard] ?? 0;
    if (size === null || start <= size) continue;
    throw new VerificationFault(
      'LEDGER_INCOMPLETE',
      `The period begins after ${start} events of shard ${shard}, and your pin ends at ${size}: those between are not shown. Ask for an export made with the same --since.`,
    );
  }
  return !pinned.includes(null);
}
