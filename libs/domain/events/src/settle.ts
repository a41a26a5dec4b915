import { sha256Hex } from '#lib/domain/proofs';
import { extended } from './collections.js';
import { contentDigest } from './content-digest.js';
import type { Draft, Envelope, LedgerEvent } from './envelope.js';
import { ERASURE, erasureScope } from './erasure.js';

/** What became of one envelope. A conflict that was already stored is reported as a conflict again. */
export type Outcome =
  { status: 'accepted' | 'duplicate' | 'stale' | 'erased' } | { status: 'conflict'; conflictsWith: string };

export type Content = Pick<Envelope, 'id' | 'data' | 'details'>;

/** A ledger event with the key that keeps a second copy of it out. */
export interface KeyedEvent extends LedgerEvent {
  key: string;
}

/** What the ledger already holds that bears on a batch. */
export interface PriorState {
  /** Under the envelopes' identities, and under the conflicts that they would repeat. */
  stored: Map<string, Content>;
  streamLengths: Map<string, number>;
  /** The last event of each chain, by `chainKey`. */
  chainEnds: Map<string, Omit<Content, 'data'>>;
  /** Those of the envelopes' `erasureScope`s whose erasure is recorded. */
  erased: Set<string>;
}

export interface ShardState extends PriorState {
  shard: number;
  size: number;
}

export const chainKey = ({ stream, type }: Pick<Draft, 'stream' | 'type'>): string => `${stream}\0${type}`;

const keyOf = (parts: string[]): string => sha256Hex(parts.join('\0')).slice(0, 32);

export function identityKey({ stream, type, identity }: Pick<Draft, 'stream' | 'type' | 'identity'>): string {
  return keyOf([stream, type, identity]);
}

/** Each different content for a taken identity is stored once, under this key. */
export function conflictKey(draft: Draft): string {
  return keyOf([draft.stream, draft.type, draft.identity, draft.details.sameness ?? contentDigest(draft.data)]);
}

export function sameContent(a: Omit<Content, 'id'>, b: Omit<Content, 'id'>): boolean {
  if (a.details.sameness !== undefined && b.details.sameness !== undefined) {
    return a.details.sameness === b.details.sameness;
  }
  return a.data.equals(b.data) || contentDigest(a.data) === contentDigest(b.data);
}

export function comesAfterErasure({ stream, seal }: Envelope, erased: Set<string>): boolean {
  const scope = erasureScope(stream, seal?.keyId);
  return scope !== undefined && erased.has(scope);
}

/** Decides what a batch adds to a shard. The result does not depend on how envelopes are cut into batches. */
export function settle(state: ShardState, envelopes: Envelope[]): { appended: KeyedEvent[]; outcomes: Outcome[] } {
  const stored = new Map(state.stored);
  const lengths = new Map(state.streamLengths);
  const chainEnds = new Map(state.chainEnds);
  const erased = new Set(state.erased);
  const appended: KeyedEvent[] = [];

  function append(envelope: Envelope, key: string, conflictsWith: string | null): void {
    const streamPosition = lengths.get(envelope.stream) ?? 0;
    const position = state.size + appended.length;
    appended.push(extended(envelope, { key, conflictsWith, shard: state.shard, position, streamPosition }));
    lengths.set(envelope.stream, streamPosition + 1);
    stored.set(key, envelope);
  }

  function conflict(envelope: Envelope, conflictsWith: string): Outcome {
    const key = conflictKey(envelope);
    if (!stored.has(key)) append(envelope, key, conflictsWith);
    return { status: 'conflict', conflictsWith };
  }

  const outcomes = envelopes.map((envelope): Outcome => {
    if (comesAfterErasure(envelope, erased)) return { status: 'erased' };
    const key = identityKey(envelope);
    const first = stored.get(key);
    if (first && sameContent(first, envelope)) return { status: 'duplicate' };
    if (first) return envelope.isGuess ? { status: 'stale' } : conflict(envelope, first.id);

    const { follows, keepIfStale, atPosition } = envelope.details;
    if (atPosition !== undefined && atPosition !== (lengths.get(envelope.stream) ?? 0)) return { status: 'stale' };
    if (follows !== undefined) {
      const end = chainEnds.get(chainKey(envelope));
      if (follows !== (end?.details.link ?? ''))
        return keepIfStale && end ? conflict(envelope, end.id) : { status: 'stale' };
      chainEnds.set(chainKey(envelope), envelope);
    }
    if (envelope.type === ERASURE) erased.add(erasureScope(envelope.stream, envelope.identity));
    append(envelope, key, null);
    return { status: 'accepted' };
  });
  return { appended, outcomes };
}
