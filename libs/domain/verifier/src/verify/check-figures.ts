import { identity } from 'es-toolkit';
import { messageOf } from '#lib/domain/events';
import type { BundledEvent, Output } from '#lib/domain/kinds';
import { Results } from '../results.js';
import { PATHS, REPORT_REVISION, RULES_REVISION, type Predicate } from '../statement.js';
import { withCitationsSorted, withoutAdditionsSince } from './additions.js';
import { readLines, readWhole, type Archive } from './archive.js';
import { headerDifference } from './decision-header.js';
import { differencesOf, wholeFileDifference } from './differences.js';
import { FigureFaults, type FigureFault } from './figure-faults.js';
import { reportDifference } from './report-difference.js';

const MAX_RESULT_BYTES = 256 * 1024 * 1024;

/** COMPARED: it was drawn again, and any difference is a fault. SIGNED_ONLY: it is of another revision. */
export type ReportCheck = 'COMPARED' | 'SIGNED_ONLY' | 'ABSENT';

/** Derives the results again and compares them with the signed ones. */
export class FigureCheck {
  /** As this version draws it. Null until `finish`, and when the results cannot be derived. */
  report: string | null = null;
  private derivable = true;
  private readonly faults: FigureFaults;
  readonly results: Results;
  private readonly unchecked: Set<string>;
  private readonly absent = new Set<string>();
  private readonly growing = new Map<string, { lines: AsyncGenerator<Buffer, void>; number: number }>();

  constructor(
    private readonly archive: Archive,
    private readonly predicate: Predicate,
  ) {
    this.faults = new FigureFaults(predicate.rulesRevision);
    this.results = new Results(predicate);
    // Any other file, wherever it lies, could hold a figure, so it must be derived again too.
    const evidence = new Set([
      PATHS.statement,
      PATHS.events,
      PATHS.consistency,
      PATHS.witnessed,
      ...(predicate.scope.kind === 'all' ? [] : [PATHS.inclusion]),
      ...Array.from({ length: predicate.shards }, (_, shard) => PATHS.checkpoint(shard)),
    ]);
    this.unchecked = new Set(archive.entries.map(({ path }) => path).filter((path) => !evidence.has(path)));
  }

  get fault(): FigureFault | null {
    return this.faults.fault;
  }

  add(event: BundledEvent): Promise<void> {
    const difference = event.event && headerDifference(event.event);
    if (difference) this.faults.fail(difference);
    return this.compare(() => this.results.add(event));
  }

  async finish(): Promise<ReportCheck> {
    await this.compare(() => this.results.finish());
    for (const [path, file] of this.growing) {
      for await (const line of file.lines) {
        if (this.faults.settled) break;
        this.faults.add(differencesOf(path, ++file.number, line.toString(), undefined));
      }
    }
    const reportCheck = await this.checkReport();
    for (const path of this.unchecked) {
      const message = `${path} does not follow from the events`;
      // Other rules may write other results, but nothing outside their folder.
      if (path.startsWith(PATHS.results)) this.faults.add([wholeFileDifference(path, message)]);
      else this.faults.fail(message);
    }
    return reportCheck;
  }

  private async checkReport(): Promise<ReportCheck> {
    const { reportRevision, rulesRevision } = this.predicate;
    try {
      if (this.derivable) this.report = await this.results.report();
    } catch (error) {
      this.faults.fail(`${PATHS.report} cannot be drawn from these events: ${messageOf(error)}`);
    }
    if (!this.unchecked.delete(PATHS.report)) {
      this.faults.fail(`${PATHS.report} follows from the events, and is not in the bundle`);
      return 'ABSENT';
    }
    if (this.report === null || reportRevision !== REPORT_REVISION || rulesRevision !== RULES_REVISION)
      return 'SIGNED_ONLY';
    const signed = (await readWhole(this.archive, PATHS.report, MAX_RESULT_BYTES)).toString();
    if (signed !== this.report) this.faults.fail(`${PATHS.report}: ${reportDifference(signed, this.report)}`);
    return 'COMPARED';
  }

  private async compare(derive: () => Output[] | Promise<Output[]>): Promise<void> {
    let outputs: Output[] = [];
    try {
      outputs = (await derive()).flatMap((output) => withoutAdditionsSince(this.predicate.rulesRevision, output));
    } catch (error) {
      this.derivable = false;
      this.faults.fail(`The results cannot be derived from these events: ${messageOf(error)}`);
    }
    for (const output of outputs) {
      if (this.faults.settled) return;
      const { path, whole } = output;
      if (this.growing.has(path) || this.unchecked.delete(path)) {
        await (whole ? this.compareWhole(output) : this.compareLines(output));
      } else if (!this.absent.has(path)) {
        this.absent.add(path);
        this.faults.add([wholeFileDifference(path, `${path} follows from the events, and is not in the bundle`)]);
      }
    }
  }

  private async compareWhole({ path, text }: Output): Promise<void> {
    const signed = (await readWhole(this.archive, path, MAX_RESULT_BYTES)).toString();
    const compared = this.predicate.rulesRevision === 1 ? withCitationsSorted : identity<string>;
    this.faults.add(differencesOf(path, null, compared(signed), compared(text.toWellFormed())));
  }

  private async compareLines({ path, text }: Output): Promise<void> {
    const file = this.growing.get(path) ?? { lines: readLines(this.archive, path), number: 0 };
    this.growing.set(path, file);
    for (const derived of text.toWellFormed().split('\n').slice(0, -1)) {
      const signed = (await file.lines.next()).value?.toString();
      this.faults.add(differencesOf(path, ++file.number, signed, derived));
    }
  }
}
