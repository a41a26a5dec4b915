import { latestTime, REJECTION } from '#lib/domain/events';
import { streamKindOf, type BundledEvent, type Grounds } from '#lib/domain/kinds';
import type { WitnessAccount, WitnessedTrees } from './witnessed-trees.js';

const LISTED = 20;
/** Witnesses are asked every minute unless set otherwise, so an hour is no ordinary delay. */
const LATE_MS = 3_600_000;
/** How far the operator's clock may be ahead of a witness's. */
const SKEW_MS = 60_000;

interface Times {
  /** By the operator's word. */
  receivedAt: string;
  witnessedAt: string;
}

export interface Delay extends Times {
  eventId: string;
  stream: string;
  seconds: number;
}

export interface RulesTiming extends Pick<Grounds, 'subject'> {
  /**
   * BEFORE: witnessed before all the evidence was received. AFTER: registered or changed after some of it.
   * NOT_SHOWN: earlier only by the operator's clock. BUILT_IN: none are registered.
   */
  value: 'BEFORE' | 'AFTER' | 'NOT_SHOWN' | 'BUILT_IN';
  rules: (Times & { eventId: string }) | null;
  /** The streams that give that value, unless it is BEFORE or BUILT_IN: how many, and the first of them. */
  streamCount: number;
  streams: string[];
}

export interface Witnessing {
  /** Null when a quorum has cosigned every checkpoint. Otherwise no time is given. */
  fault: { code: 'NOT_WITNESSED'; message: string } | null;
  quorum: number;
  witnesses: WitnessAccount[];
  /** When a quorum had seen the last of the evidence and its rules. */
  existedBy: string | null;
  /** From the claimed receipt of a piece of evidence to its witnessed time. */
  longestDelay: Delay | null;
  /** The streams with a delay of over an hour: how many, and the worst of them. */
  lateCount: number;
  late: Delay[];
  /** The streams with an event that claims to have been received after it was witnessed. */
  postdatedCount: number;
  postdated: Delay[];
  rules: RulesTiming[];
}

const isPostdated = ({ receivedAt, witnessedAt }: Times): boolean =>
  Date.parse(receivedAt) - Date.parse(witnessedAt) > SKEW_MS;

/** Cosignatures give whole seconds, so within one the order is the operator's, and both in one round shows nothing. */
const wasWitnessedBefore = (rules: Times, evidence: Times): boolean =>
  !isPostdated(evidence) && rules.witnessedAt <= evidence.receivedAt && rules.witnessedAt < evidence.witnessedAt;

/** A later cosignature of the rules shows nothing: each shard is a request of its own, and may be retried. */
const cameAfter = (rules: Times, evidence: Times): boolean =>
  (isPostdated(evidence) ? evidence.witnessedAt : evidence.receivedAt) < rules.receivedAt;

/** Given a bundle's events in order, it says how old they are proved to be. */
export class WitnessedTimes {
  private existedBy: string | null = null;
  private readonly rules = new Map<string, Times & { eventId: string }>();
  private readonly evidence = new Map<string, { first: Times; worst: Delay }>();
  private readonly postdated = new Map<string, Delay>();

  constructor(private readonly trees: WitnessedTrees) {}

  add(bundled: BundledEvent): void {
    const { id: eventId, stream, type, receivedAt } = bundled.leaf;
    const role = streamKindOf(stream)?.role ?? (type === REJECTION ? 'evidence' : null);
    const witnessedAt = role === 'evidence' || role === 'rules' ? this.trees.timeOf(bundled) : null;
    if (witnessedAt === null) return;
    this.existedBy = latestTime(this.existedBy, witnessedAt);
    const seconds = Math.max(0, Math.ceil((Date.parse(witnessedAt) - Date.parse(receivedAt)) / 1000)) || 0;
    const delay = { eventId, stream, receivedAt, witnessedAt, seconds };
    if (isPostdated(delay) && !this.postdated.has(stream)) this.postdated.set(stream, delay);
    if (role === 'rules') return void this.rules.set(eventId, { eventId, receivedAt, witnessedAt });
    const { first, worst } = this.evidence.get(stream) ?? { first: delay, worst: delay };
    this.evidence.set(stream, { first, worst: seconds > worst.seconds ? delay : worst });
  }

  finish(grounds: Grounds[]): Witnessing {
    const { shortfall, quorum, accounts: witnesses } = this.trees;
    const lists = { lateCount: 0, late: [], postdatedCount: 0, postdated: [], rules: [] };
    const none = { quorum, witnesses, existedBy: null, longestDelay: null, ...lists };
    if (shortfall !== null) return { ...none, fault: { code: 'NOT_WITNESSED', message: shortfall } };
    const delays = [...this.evidence.values()].map(({ worst }) => worst).sort((a, b) => b.seconds - a.seconds);
    const late = delays.filter(({ seconds }) => seconds * 1000 > LATE_MS);
    return {
      ...none,
      fault: null,
      existedBy: this.existedBy,
      longestDelay: delays[0] ?? null,
      lateCount: late.length,
      late: late.slice(0, LISTED),
      postdatedCount: this.postdated.size,
      postdated: [...this.postdated.values()].slice(0, LISTED),
      rules: grounds.map((each) => this.timingOf(each)),
    };
  }

  private timingOf({ subject, ruleEvents, streams }: Grounds): RulesTiming {
    const rules = ruleEvents.flatMap((id) => this.rules.get(id) ?? []).at(-1) ?? null;
    const timing = (value: RulesTiming['value'], named: string[] = []): RulesTiming => {
      return { subject, value, rules, streamCount: named.length, streams: named.slice(0, LISTED) };
    };
    if (!rules) return timing('BUILT_IN');
    const where = (test: (evidence: Times) => boolean): string[] =>
      streams.filter((stream) => {
        const first = this.evidence.get(stream)?.first;
        return first && test(first);
      });
    const earlier = where((first) => cameAfter(rules, first));
    if (earlier.length > 0) return timing('AFTER', earlier);
    const unproved = where((first) => !wasWitnessedBefore(rules, first));
    return timing(unproved.length > 0 ? 'NOT_SHOWN' : 'BEFORE', unproved);
  }
}
