import { formatPath, isDeepEqual, messageOf, unique, type JsonPath } from '#lib/events';
import type { BundledEvent } from '../event-line.js';
import type { Output } from '../results/output.js';
import { Results, type Overview } from '../results/results.js';
import { PATHS, REPORT_REVISION, RULES_REVISION, type Predicate } from '../statement.js';
import { readLines, readWhole, type Archive } from './archive.js';
import { headerDifference } from './decision-header.js';
import { VerificationFault } from './fault.js';
import { reportDifference } from './report-difference.js';

const MAX_RESULT_BYTES = 256 * 1024 * 1024;
const SHOWN_CHARACTERS = 300;

const shown = (text: string | undefined): string =>
  text === undefined ? 'nothing' : text.trimEnd().slice(0, SHOWN_CHARACTERS);

function firstDifference(signed: unknown, derived: unknown, path: JsonPath = []): string {
  if (typeof signed === 'object' && typeof derived === 'object' && signed !== null && derived !== null) {
    const [a, b] = [signed as Record<string, unknown>, derived as Record<string, unknown>];
    const key = unique([...Object.keys(b), ...Object.keys(a)]).find((name) => !isDeepEqual(a[name], b[name]));
    if (key !== undefined)
      return firstDifference(a[key], b[key], [...path, Array.isArray(derived) ? Number(key) : key]);
  }
  return `at ${formatPath(path)} the bundle says ${shown(JSON.stringify(signed))}, and the events give ${shown(JSON.stringify(derived))}`;
}

/** Names the value in JSON, and the line in anything else. */
function describeDifference(signed: string | undefined, derived: string): string {
  try {
    const values = [JSON.parse(signed ?? ''), JSON.parse(derived)] as [unknown, unknown];
    if (!isDeepEqual(...values)) return firstDifference(...values);
  } catch {
    // Not JSON.
  }
  const [ours, theirs] = [derived.split('\n'), signed?.split('\n') ?? []];
  const line = ours.findIndex((text, i) => text !== theirs[i]);
  const at = line === -1 ? ours.length : line;
  return `the bundle says ${shown(theirs[at])}, and the events give ${shown(ours[at])}`;
}

/** COMPARED: it was drawn again, and any difference is a fault. SIGNED_ONLY: it is of another revision. */
export type ReportCheck = 'COMPARED' | 'SIGNED_ONLY' | 'ABSENT';

/** Derives the results again and compares them with the signed ones. It keeps the first difference, and goes on. */
export class FigureCheck {
  fault: VerificationFault | null = null;
  /** As this version draws it. Null until `finish`, and when the results cannot be derived. */
  report: string | null = null;
  private derivable = true;
  private readonly results: Results;
  private readonly unchecked: Set<string>;
  private readonly growing = new Map<string, { lines: AsyncGenerator<Buffer, void>; number: number }>();

  constructor(
    private readonly archive: Archive,
    private readonly predicate: Predicate,
  ) {
    this.results = new Results(predicate);
    // Any other file, wherever it lies, could hold a figure, so it must be derived again too.
    const evidence = new Set([
      PATHS.statement,
      PATHS.events,
      PATHS.consistency,
      ...(predicate.scope.kind === 'all' ? [] : [PATHS.inclusion]),
      ...Array.from({ length: predicate.shards }, (_, shard) => PATHS.checkpoint(shard)),
    ]);
    this.unchecked = new Set(archive.entries.map(({ path }) => path).filter((path) => !evidence.has(path)));
  }

  add(event: BundledEvent): Promise<void> {
    const difference = event.event && headerDifference(event.event);
    if (difference) this.differs(difference);
    return this.compare(() => this.results.add(event));
  }

  async finish(): Promise<{ overview: Overview; reportCheck: ReportCheck }> {
    await this.compare(() => this.results.finish());
    for (const [path, { lines, number }] of this.growing) {
      if (!this.fault && !(await lines.next()).done)
        this.differs(`${path} line ${number + 1} does not follow from the events`);
    }
    const reportCheck = await this.checkReport();
    for (const path of this.unchecked) this.differs(`${path} does not follow from the events`);
    return { overview: this.results.overview, reportCheck };
  }

  private async checkReport(): Promise<ReportCheck> {
    const { reportRevision, rulesRevision } = this.predicate;
    try {
      if (this.derivable) this.report = await this.results.report();
    } catch (error) {
      this.differs(`${PATHS.report} cannot be drawn from these events: ${messageOf(error)}`);
    }
    if (reportRevision === undefined) return 'ABSENT';
    if (!this.unchecked.delete(PATHS.report)) {
      this.differs(`${PATHS.report} follows from the events, and is not in the bundle`);
      return 'ABSENT';
    }
    if (this.report === null || reportRevision !== REPORT_REVISION || rulesRevision !== RULES_REVISION)
      return 'SIGNED_ONLY';
    const signed = (await readWhole(this.archive, PATHS.report, MAX_RESULT_BYTES)).toString();
    if (signed !== this.report) this.differs(`${PATHS.report}: ${reportDifference(signed, this.report)}`);
    return 'COMPARED';
  }

  private async compare(derive: () => Output[]): Promise<void> {
    let outputs: Output[] = [];
    try {
      outputs = derive();
    } catch (error) {
      this.derivable = false;
      this.differs(`The results cannot be derived from these events: ${messageOf(error)}`);
    }
    for (const output of outputs) {
      if (this.fault) return;
      const { path, whole } = output;
      if (!this.growing.has(path) && !this.unchecked.delete(path))
        this.differs(`${path} follows from the events, and is not in the bundle`);
      else await (whole ? this.compareWhole(output) : this.compareLines(output));
    }
  }

  private async compareWhole({ path, text }: Output): Promise<void> {
    const signed = (await readWhole(this.archive, path, MAX_RESULT_BYTES)).toString();
    if (signed !== text.toWellFormed()) this.differs(`${path}: ${describeDifference(signed, text)}`);
  }

  private async compareLines({ path, text }: Output): Promise<void> {
    const file = this.growing.get(path) ?? { lines: readLines(this.archive, path), number: 0 };
    this.growing.set(path, file);
    for (const derived of text.toWellFormed().split('\n').slice(0, -1)) {
      const signed = (await file.lines.next()).value?.toString();
      file.number++;
      if (signed !== derived) this.differs(`${path} line ${file.number}: ${describeDifference(signed, derived)}`);
    }
  }

  private differs(message: string): void {
    const { rulesRevision } = this.predicate;
    this.fault ??=
      rulesRevision === RULES_REVISION
        ? new VerificationFault('FIGURE_DIFFERS', `${message}.`)
        : new VerificationFault(
            'RULES_CHANGED',
            `${message}. The bundle was made under rules revision ${rulesRevision}, and this is revision ${RULES_REVISION}.`,
          );
  }
}
