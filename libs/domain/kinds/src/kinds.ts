import { partition } from 'es-toolkit';
import {
  ERASURE,
  REJECTION,
  WITNESSES_STREAM,
  type DocumentReader,
  type JsonObject,
  type Source,
} from '#lib/domain/events';
import { PRIVACY_STREAM, READS_STREAM } from '#lib/domain/policy';
import { campaigns } from './campaigns/index.js';
import type { EvidenceKind, Reading, StreamKind } from './kind.js';
import { senders } from './senders.js';
import { sessions } from './sessions/index.js';
import { trials } from './trials/index.js';

export const KINDS = { campaigns, sessions, trials, senders };

export type KindName = keyof typeof KINDS;

export const kinds: EvidenceKind[] = Object.values(KINDS);

/** The ledger's records of its own work. */
const OWN_STREAMS = [
  'ledger',
  'exports',
  'keys',
  WITNESSES_STREAM,
  PRIVACY_STREAM,
  READS_STREAM,
  'finding/',
  'issue/',
  'route/',
];

const STREAMS = new Map(
  kinds.flatMap((kind) => Object.entries(kind.streams).map(([name, stream]) => [name, { ...stream, kind }])),
);

const startOf = (stream: string): string => stream.slice(0, stream.indexOf('/') + 1) || stream;

export const streamKindOf = (stream: string): (StreamKind & { kind: EvidenceKind }) | undefined =>
  STREAMS.get(startOf(stream));

/** What access rules guard and redaction withholds. A rejection, or a stream that nobody declared, can hold anything. */
export function mayHoldSpeech({ type, stream }: { type?: string; stream: string }): boolean {
  if (type === ERASURE) return false;
  return type === REJECTION || (streamKindOf(stream)?.mayHoldSpeech ?? !OWN_STREAMS.includes(startOf(stream)));
}

export function readerFor(value: JsonObject, source: Source, reading: Reading = {}): DocumentReader | undefined {
  for (const kind of partition(kinds, (each) => each.claims?.(value, source) === true).flat()) {
    const reader = kind.readers(reading).find((each) => each.recognises(value, source));
    if (reader) return reader;
  }
  return undefined;
}
