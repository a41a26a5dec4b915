import { compact, sumBy, uniq } from 'es-toolkit';
import { sessionAnswer, wholeSession, type CallRatesAnswer, type WholeSession } from '#lib/domain/answers';
import { addTo, sessionOfStream, type LedgerEvent } from '#lib/domain/events';
import { REPORT_LIMITS, type ExportReport, type ReportedSession } from '#lib/domain/pages';
import {
  foldSession,
  POLICIES_STREAM,
  reasonOf,
  registryOf,
  sessionOfLeaves,
  type PolicyRegistry,
  type ReplayStatus,
  type SessionStep,
} from '#lib/domain/policy';
import { erasedEventOf, type BundleContext, type BundledEvent, type Grounds, type KindResults } from '../kind.js';
import type { Output } from '../output.js';
import type { Adjustment } from '../adjustment.js';
import { sessionAdjustments } from './adjustments.js';
import { MonthlyRates } from './monthly-rates.js';
import { callFiles, decisionRows, ratesFile, sessionFiles, sessionHeadings } from './session-files.js';

interface SessionsOverview {
  sessions: number;
  replays: Partial<Record<ReplayStatus, number>>;
  /** Of all actors together, by month. */
  callRates: CallRatesAnswer[];
  adjustments: Adjustment[];
  notComputed: { sessions: number; callMonths: string[] };
}

type SessionsReport = Pick<ExportReport, 'sessions' | 'uncheckedSessions' | 'rejectedSessions' | 'actorRates'>;

function urgency({ replay, violations, call }: ReportedSession): number {
  if (replay.status !== 'MATCH' && replay.status !== 'ERASED') return 3;
  if (violations > 0 || call.reviews.length > 0) return 2;
  return call.coverage === 'FULL' && call.standing === 'COUNTED' ? 0 : 1;
}

export class SessionResults implements KindResults<SessionsOverview, SessionsReport> {
  readonly overview: SessionsOverview = {
    sessions: 0,
    replays: {},
    callRates: [],
    adjustments: [],
    notComputed: { sessions: 0, callMonths: [] },
  };

  private readonly draft: SessionsReport = { sessions: [], uncheckedSessions: 0, rejectedSessions: 0, actorRates: [] };
  private readonly rates = new MonthlyRates();
  /** The streams of the calls, by the name of each policy that decided a turn. */
  private readonly decided = new Map<string, string[]>();
  private registry: PolicyRegistry = new Map();

  constructor(private readonly context: BundleContext) {}

  addStream(name: string, bundled: BundledEvent[]): Output[] {
    const { redacted } = this.context;
    const events = bundled.flatMap((each) => each.event ?? (redacted ? [] : erasedEventOf(each)));
    if (name === POLICIES_STREAM) this.registry = registryOf(events);
    const id = sessionOfStream(name);
    if (id === null) return [];

    for (const policy of uniq(bundled.flatMap(({ leaf }) => leaf.decision?.policyVersion ?? [])))
      addTo(this.decided, policy, name);
    const { overview } = this;
    const step = foldSession(id, events, this.registry);
    const whole = wholeSession(step);
    const calls = redacted ? this.countWithheld(id, bundled) : this.countCall(step);
    if (!whole && !redacted) {
      this.draft.rejectedSessions++;
      return calls;
    }
    const headings = overview.sessions + overview.notComputed.sessions === 0 ? sessionHeadings(redacted) : [];
    const leaves = bundled.map(({ leaf }) => leaf);
    const outputs = [...calls, ...headings, decisionRows(id, leaves)];
    if (!whole || redacted) {
      overview.notComputed.sessions++;
      return outputs;
    }
    overview.sessions++;
    overview.replays[whole.replay.status] = (overview.replays[whole.replay.status] ?? 0) + 1;
    this.offerToReport(whole, events);
    return [...outputs, ...sessionFiles(whole)];
  }

  finish(): Output[] {
    const { table } = this.rates;
    [this.overview.callRates, this.draft.actorRates] = [table.total, table.byActor];
    this.overview.notComputed.callMonths = this.rates.unknownMonths;
    return table.total.length > 0 ? [ratesFile(table)] : [];
  }

  /** Replay reports a version that is not registered. */
  grounds(): Grounds[] {
    return [...this.decided].flatMap(([name, streams]) => {
      const eventId = this.registry.get(name)?.eventId;
      return eventId === undefined
        ? []
        : [{ subject: `calls under the policy ${name}`, ruleEvents: [eventId], streams }];
    });
  }

  report(): SessionsReport {
    return this.draft;
  }

  private countWithheld(id: string, bundled: BundledEvent[]): Output[] {
    const known = sessionOfLeaves(id, bundled.map(erasedEventOf));
    if (!known) {
      this.rates.addUnknown(bundled.map(({ leaf }) => leaf));
      return [];
    }
    this.rates.add(known.session);
    const adjustments = sessionAdjustments(known.session, known.events);
    this.overview.adjustments.push(...adjustments.map((each) => ({ ...each, why: null })));
    return [];
  }

  private countCall({ session, events }: SessionStep): Output[] {
    this.rates.add(session);
    this.overview.adjustments.push(...sessionAdjustments(session, events));
    return callFiles(sessionAnswer(session), this.overview.sessions + this.draft.rejectedSessions === 0);
  }

  /** The report keeps only the most urgent, so that its size does not grow with the export. */
  private offerToReport(whole: WholeSession, events: LedgerEvent[]): void {
    const { session, replay } = whole;
    if (replay.status === 'MATCH' && replay.evaluated === 0) this.draft.uncheckedSessions++;
    const acts = compact([session.withdrawal, ...session.reviews.flatMap((review) => [review, review.ruling])]);
    const actIds = new Set(acts.map(({ eventId }) => eventId));
    const reported = {
      id: session.id,
      call: session,
      reasons: new Map(events.filter(({ id }) => actIds.has(id)).map((event) => [event.id, reasonOf(event)])),
      replay: { status: replay.status, evaluated: replay.evaluated },
      violations: sumBy(session.violationCounts, ({ count }) => count),
      detail: sumBy(events, ({ data }) => data.length) > REPORT_LIMITS.bytesOfASession ? null : whole,
    };
    this.draft.sessions = [...this.draft.sessions, reported]
      .sort((a, b) => urgency(b) - urgency(a))
      .slice(0, REPORT_LIMITS.sessions);
  }
}
