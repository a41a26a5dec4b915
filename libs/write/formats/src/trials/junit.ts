import { SaxesParser } from 'saxes';
import { latestTime, parseTime, whole } from '#lib/domain/events';
import type { Declared, GivenTrial } from '#lib/domain/trials';
import { textPieces } from '../bytes/text-pieces.js';
import { Fault } from './fault.js';
import { PackedList } from './packed-list.js';
import type { ResultFormat, Results } from './results.js';
import { attemptCounter, declare, millisecondsIn, numberIn, reasonIn } from './values.js';
import { dropLongText, flatten, KEPT_LENGTH } from './xml-text.js';

type Attributes = Partial<Record<string, string>>;
type Attempt = Omit<GivenTrial, 'repeat'>;

const TOTALS = { tests: 'PLANNED', failures: 'FAILED', errors: 'ERRORED', skipped: 'SKIPPED' } as const;
type Total = keyof typeof TOTALS;
type Counts = Record<Total, number>;
const TOTAL_NAMES = Object.keys(TOTALS) as Total[];
const noCounts = (): Counts => ({ tests: 0, failures: 0, errors: 0, skipped: 0 });

/** The children of a test case that say how it went, the one that wins first. */
const OUTCOMES = { error: 'errors', failure: 'failures', skipped: 'skipped' } as const;
const EXTRA_ATTEMPT = /^(flaky|rerun)(Failure|Error)$/;
const MAX_TEXT_LENGTH = 4096;
const MAX_DEPTH = 200;
/** A test case is held whole until it ends: its attributes, and each failure with its own. */
const MAX_HELD = 100_000;
/** Test runners copy a terminal's control codes into their reports, where XML allows none. */
const HARMLESS = /disallowed character\.|malformed character entity/;

interface Suite {
  attributes: Attributes;
  /** What the suites in it declare. */
  inner: Counts;
  /** Its own test cases. */
  shown: Counts;
  /** Its empty test cases that the next one repeats, by their place among all attempts. */
  repeated: number[];
}

interface Child {
  name: string;
  attributes: Attributes;
  text: string;
}

function attemptOf(task: string, total: Total | undefined, child?: Child): Attempt {
  const [message = '', text = ''] = [child?.attributes.message?.trim(), child?.text.trim()];
  const reason = reasonIn(text.startsWith(message) ? text : `${message}\n${text}`);
  if (total === 'errors' || total === 'skipped') return { task, status: TOTALS[total], reason };
  return { task, scores: { pass: total ? 0 : 1 }, reason };
}

class Report {
  private readonly attempts = new PackedList<Attempt>();
  private readonly suites: Suite[] = [{ attributes: {}, inner: noCounts(), shown: noCounts(), repeated: [] }];
  private readonly declared = new Set<Total>();
  /** Attempts that the totals leave out. */
  private readonly besides = noCounts();
  private readonly silentReruns = new Set<number>();
  private lastEmptyTask: string | undefined;
  private finished = true;
  private at: string | null = null;

  openSuite(attributes: Attributes): void {
    this.suites.push({ attributes, inner: noCounts(), shown: noCounts(), repeated: [] });
    this.at = latestTime(this.at, parseTime(attributes.timestamp));
    this.lastEmptyTask = undefined;
  }

  /** Totals may stand at any level, and each test must count once. */
  closeSuite(): void {
    const { attributes, inner, shown, repeated } = this.suites.pop() as Suite;
    const parent = this.suites.at(-1) as Suite;
    for (const total of TOTAL_NAMES) {
      const written = attributes[total] ?? (total === 'skipped' ? attributes.skips : undefined);
      const own = written?.trim() ? numberIn(Number(written)) : undefined;
      if (own !== undefined) this.declared.add(total);
      parent.inner[total] += own === undefined ? inner[total] + shown[total] : Math.max(own, inner[total]);
    }
    // pytest-rerunfailures writes each failed attempt but the last as an empty test case, and leaves it out of the total.
    const isPytest = [attributes, parent.attributes].some(({ name = '' }) => /^pytest( tests)?$/.test(name));
    if (!isPytest || !(Number(attributes.tests) <= shown.tests - repeated.length)) return;
    for (const place of repeated) this.silentReruns.add(place);
    this.besides.tests += repeated.length;
    this.besides.failures += repeated.length;
  }

  addCase(attributes: Attributes, children: Child[]): void {
    const { classname, name, status = '', result } = attributes;
    const suite = this.suites.at(-1) as Suite;
    // pytest leaves a test case with no name where it was interrupted.
    if (!name && !classname && children.length === 0) {
      this.finished = false;
      return;
    }
    const task = [classname, name].filter(Boolean).join('::') || 'default';
    const [outcome] = Object.entries(OUTCOMES).flatMap(([tag, total]) =>
      children.filter((child) => child.name === tag).map((child) => ({ total, child })),
    );
    // GoogleTest and CTest mark a test that was not run by an attribute alone.
    const isDisabled = !outcome && (/^(notrun|disabled|skipped)$/.test(status) || result === 'suppressed');
    if (isDisabled && status !== 'skipped') this.besides.skipped++;
    if (task === this.lastEmptyTask) suite.repeated.push(this.attempts.length - 1);
    this.lastEmptyTask = children.length === 0 && !isDisabled ? task : undefined;
    suite.shown.tests++;
    if (outcome) suite.shown[outcome.total]++;

    this.addExtras(task, children, 'flaky');
    const attempt = attemptOf(task, isDisabled ? 'skipped' : outcome?.total, outcome?.child);
    this.attempts.push({ ...attempt, durationMs: millisecondsIn(Number(attributes.time)) });
    this.addExtras(task, children, 'rerun');
  }

  results(): Results {
    const { attempts, silentReruns } = this;
    const totals = (this.suites[0] as Suite).inner;
    const figureOf = (total: Total): Declared[] =>
      declare(total, totals[total], { score: 'pass', means: TOTALS[total], besides: this.besides[total] || undefined });
    return {
      tool: 'JUnit XML',
      finished: this.finished,
      at: this.at,
      declared: TOTAL_NAMES.filter((total) => this.declared.has(total)).flatMap(figureOf),
      trials() {
        const attempt = attemptCounter();
        let place = 0;
        return attempts.map((given) => ({
          ...given,
          ...(silentReruns.has(place++) && { scores: { pass: 0 }, reason: 'It failed, and was run again.' }),
          repeat: attempt(String(given.task)),
        }));
      },
    };
  }

  /** Surefire's `flaky*` attempts came before the test case's own result, and its `rerun*` ones after. */
  private addExtras(task: string, children: Child[], prefix: string): void {
    for (const child of children.filter(({ name }) => name.startsWith(prefix))) {
      const total = child.name.endsWith('Error') ? 'errors' : 'failures';
      this.attempts.push(attemptOf(task, total, child));
      this.besides.tests++;
      this.besides[total]++;
    }
  }
}

function parserFor(report: Report): SaxesParser {
  const parser = new SaxesParser();
  const path: string[] = [];
  let test: { depth: number; attributes: Attributes; children: Child[] } | undefined;
  let child: Child | undefined;
  let held = 0;
  const isSuite = (name: string): boolean => !test && /^testsuites?$/.test(name);
  const onText = (text: string): void => {
    if (child && child.text.length < MAX_TEXT_LENGTH && !path.at(-1)?.startsWith('system-'))
      child.text = flatten(child.text + text.slice(0, MAX_TEXT_LENGTH));
  };
  const hold = (): void => {
    if (++held > MAX_HELD)
      throw new Fault(`an element is over the limit of ${whole(MAX_HELD)} attributes and failures`, parser.line);
  };
  parser.on('opentagstart', () => void (held = test ? held : 0));
  parser.on('attribute', ({ name, value }) => {
    hold();
    // Two names that were cut could pass for one.
    if (flatten(value).length > KEPT_LENGTH && /^(class)?name$/.test(name))
      throw new Fault(`a name is over the limit of ${whole(KEPT_LENGTH)} characters`, parser.line);
  });
  parser.on('cdata', onText);
  parser.on('opentag', ({ name, attributes }) => {
    if (path.push(name) > MAX_DEPTH) throw new Fault(`the XML is over ${MAX_DEPTH} levels deep`, parser.line);
    if (isSuite(name)) report.openSuite(attributes);
    else if (!test && name === 'testcase') test = { depth: path.length, attributes, children: [] };
    else if (test?.depth === path.length - 1 && (Object.hasOwn(OUTCOMES, name) || EXTRA_ATTEMPT.test(name))) {
      hold();
      test.children.push((child = { name, attributes, text: '' }));
      // Without a handler, the parser does not gather the tests' output.
      parser.on('text', onText);
    }
  });
  parser.on('closetag', ({ name }) => {
    path.pop();
    if (isSuite(name)) report.closeSuite();
    else if (test?.depth === path.length) {
      child = undefined;
      parser.off('text');
    } else if (test?.depth === path.length + 1) {
      report.addCase(test.attributes, test.children);
      test = undefined;
    }
  });
  parser.on('doctype', (doctype) => {
    if (doctype.includes('<!ENTITY'))
      throw new Fault('it declares XML entities, which are never expanded', parser.line);
  });
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, '').slice(0, 200);
    if (!HARMLESS.test(message)) throw new Fault(`the XML is cut short or damaged (${cause})`, parser.line);
  });
  return parser;
}

/** The name of the first element, or undefined if the text ends before it. */
function rootOf(text: string): string | undefined {
  let root: string | undefined;
  const parser = new SaxesParser();
  parser.on('opentagstart', ({ name }) => (root ??= name));
  parser.on('error', () => undefined);
  for (let at = 0; at < text.length && root === undefined; at += 256) parser.write(text.slice(at, at + 256));
  return root;
}

export const junit: ResultFormat = {
  noun: 'JUnit XML',
  recognises({ name, text }) {
    // A runner that dies leaves a report that is empty, or ends before its first element.
    if (!/^\s*</.test(text)) return /\.xml$/i.test(name) && text.trim() === '';
    const root = rootOf(text.trimStart());
    return root === undefined ? /\.xml(\.gz)?$/i.test(name) : /^testsuites?$/.test(root);
  },
  async read(input) {
    const report = new Report();
    const parser = parserFor(report);
    let hasBegun = false;
    for await (const piece of textPieces(input)) {
      parser.write(hasBegun ? piece : piece.trimStart());
      dropLongText(parser);
      hasBegun = true;
    }
    parser.close();
    return report.results();
  },
};
