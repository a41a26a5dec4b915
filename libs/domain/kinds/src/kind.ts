import {
  NO_CONTENT,
  type DocumentReader,
  type Draft,
  type JsonObject,
  type Leaf,
  type LedgerEvent,
  type Source,
} from '#lib/domain/events';
import type { NamedPolicy, StoredCall } from '#lib/domain/policy';
import type { SenderAccount } from '#lib/domain/senders';
import type { CheckResult } from '#lib/domain/trials';
import type { Output } from './output.js';

export interface Reading {
  /** The policy that finished calls are decided under. It is asked for only when there is one. */
  policy?: () => NamedPolicy;
  /** What is already stored of the call that is being read. */
  stored?: StoredCall;
}

export interface StreamKind {
  /** Rules, such as profiles and policies, are what evidence is read under. A tally counts evidence, and its kind is given each event by itself. */
  role: 'rules' | 'evidence' | 'tally';
  mayHoldSpeech: boolean;
}

/** An event as a bundle holds it. `event` is null when its content is withheld. */
export interface BundledEvent {
  shard: number;
  position: number;
  leaf: Leaf;
  event: LedgerEvent | null;
}

/** A withheld event as the ledger gives an erased one. A bundle does not name its key. */
export function erasedEventOf({ shard, position, leaf: { contentHash, ...fields } }: BundledEvent): LedgerEvent {
  return { ...fields, ...NO_CONTENT, shard, position, seal: { keyId: '', contentHash } };
}

export interface BundleContext {
  asOf: string;
  redacted: boolean;
  rulesRevision: number;
  /** Whether it is of the whole ledger. */
  holdsAll: boolean;
  /** As the operator states them, in any other bundle. */
  senders?: SenderAccount[];
  /** A release's verdicts are given only when all its evidence is here. A part could pass where the whole does not. */
  holdsAllOf(release: string): boolean;
  /** What the gate needs of other kinds. Ask once every stream has passed. */
  checksOf(release: string): Promise<CheckResult[]>;
}

/** What one verdict rests on. */
export interface Grounds {
  subject: string;
  /** The events that fix its rules, in their stream's order. None if the rules are the default. */
  ruleEvents: string[];
  /** Its evidence. */
  streams: string[];
}

/** Derives one kind's results in one pass over a bundle. Streams of rules come first, and go to every kind. */
export interface KindResults<Overview extends object = object, Report extends object = object> {
  addStream(name: string, events: BundledEvent[]): Output[];
  finish(): Output[] | Promise<Output[]>;
  checksOf?: BundleContext['checksOf'];
  grounds?(): Grounds[];
  /** Its members of `results/overview.json`, complete after `finish`. */
  readonly overview: Overview;
  /** Its members of what report.html shows. Call `finish` first. */
  report(): Report | Promise<Report>;
}

export interface EvidenceKind {
  /** By name, or by the start of a name up to its slash. */
  streams: Record<string, StreamKind>;
  /** The first that recognises a document reads it. */
  readers(reading: Reading): DocumentReader[];
  /** True of a document that its readers must see before those of other kinds. */
  claims?(value: JsonObject, source: Source): boolean;
  /** What every ledger starts with. */
  builtIns: Draft[];
  results(context: BundleContext): KindResults;
}
