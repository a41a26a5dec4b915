import { mergeWith } from 'es-toolkit';
import { LEDGER_STREAM, lineageOf, type LedgerEvent, type Lineage } from '#lib/domain/events';
import {
  jsonFile,
  kinds,
  streamKindOf,
  type BundledEvent,
  type EvidenceKind,
  type Grounds,
  type KindResults,
  type KINDS,
  type KindName,
  type Output,
} from '#lib/domain/kinds';
import { renderReport } from '#lib/domain/pages';
import type { CheckResult } from '#lib/domain/trials';
import { describeScope, PATHS, type Predicate } from './statement.js';

type ResultsOfAnyKind = ReturnType<(typeof KINDS)[KindName]['results']>;

/** The intersection of a union's members. */
type AllOf<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** What the results cover. It is itself a result, `results/overview.json`. */
export type Overview = AllOf<ResultsOfAnyKind['overview']>;

type Report = AllOf<Awaited<ReturnType<ResultsOfAnyKind['report']>>>;

const joinLists = (a: unknown, b: unknown): unknown[] | undefined => (Array.isArray(a) ? a.concat(b) : undefined);

/** Derives every result from a bundle's events, given in its order. Exporting and verifying both run this. */
export class Results {
  private readonly byKind: Map<EvidenceKind, KindResults>;
  readonly counts = { streams: 0, events: 0, withheld: 0 };
  private stream: BundledEvent[] = [];
  private streamName?: string;
  private readonly ownEvents: LedgerEvent[] = [];

  constructor(private readonly predicate: Predicate) {
    const { scope } = predicate;
    const holdsAllOf = (release: string): boolean =>
      release !== '' && (scope.kind === 'all' || (scope.kind === 'release' && scope.id === release));
    const checksOf = async (release: string): Promise<CheckResult[]> =>
      (await Promise.all([...this.byKind.values()].flatMap((results) => results.checksOf?.(release) ?? []))).flat();
    this.byKind = new Map(
      kinds.map((kind) => [kind, kind.results({ ...predicate, holdsAll: scope.kind === 'all', holdsAllOf, checksOf })]),
    );
  }

  get overview(): Overview {
    const parts = [...this.byKind.values()].map(({ overview }) => structuredClone(overview));
    const merged = parts.reduce((all, part) => mergeWith(all, part, joinLists)) as Overview;
    // Signed bundles have the members in this order, and are compared byte for byte.
    const { adjustments, notComputed, ...counts } = merged;
    return { ...counts, adjustments, notComputed };
  }

  get lineage(): Lineage | null {
    return lineageOf(this.ownEvents);
  }

  /** Call `finish` first. */
  get grounds(): Grounds[] {
    return [...this.byKind.values()].flatMap((results) => results.grounds?.() ?? []);
  }

  /** The results that are complete now that this event has come. */
  add(bundled: BundledEvent): Output[] {
    const { leaf, event } = bundled;
    this.counts.events++;
    if (!event) this.counts.withheld++;
    if (event && leaf.stream === LEDGER_STREAM) this.ownEvents.push(event);
    const isFirst = leaf.stream !== this.streamName;
    if (isFirst) this.counts.streams++;
    this.streamName = leaf.stream;
    const outputs = isFirst || streamKindOf(leaf.stream)?.role === 'tally' ? this.endStream() : [];
    if (streamKindOf(leaf.stream)) this.stream.push(bundled);
    return outputs;
  }

  async finish(): Promise<Output[]> {
    const outputs = this.endStream();
    for (const results of this.byKind.values()) outputs.push(...(await results.finish()));
    return [...outputs, jsonFile(`${PATHS.results}overview.json`, this.overview)];
  }

  /** The text of report.html. Call `finish` first. */
  async report(): Promise<string> {
    const { predicate, counts, overview } = this;
    const parts = {};
    for (const results of this.byKind.values()) Object.assign(parts, await results.report());
    return renderReport({
      scope: describeScope(predicate.scope),
      snapshot: predicate,
      restores: this.lineage?.restores ?? [],
      counts,
      overview,
      ...(parts as Report),
    });
  }

  private endStream(): Output[] {
    const bundled = this.stream;
    this.stream = [];
    const name = bundled[0]?.leaf.stream ?? '';
    const stream = streamKindOf(name);
    const readers = [...this.byKind].filter(([kind]) => stream?.role === 'rules' || kind === stream?.kind);
    return readers.flatMap(([, results]) => results.addStream(name, bundled));
  }
}
