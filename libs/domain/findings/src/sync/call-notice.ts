import { compareText } from '#lib/domain/events';
import type { Coverage } from '#lib/domain/policy';
import { RULES, type FindingRule } from '../rules/catalogue.js';
import type { SessionOccurrence } from '../session-occurrences.js';
import type { FindingSeverity } from '../severity.js';
import { classOf, type Triage } from '../triage.js';
import { matches, type Route } from './route.js';

/** Another system may name any number of controls and actors, and a message must stay small enough to be accepted. */
const MAX_LISTED = 50;

export const VIOLATION_RULES: FindingRule[] = ['CRITICAL_VIOLATION', 'MAJOR_VIOLATION'];

export const canMatchViolations = (match: Route['match']): boolean =>
  VIOLATION_RULES.some((rule) =>
    matches(match, { rule, severity: RULES[rule].severity, subject: {}, class: match.class?.[0] ?? 'NEEDS_REVIEW' }),
  );

/** A call as it now is, found by an event with which it began to show a finding of violations. */
export interface ViolatingCall {
  shard: number;
  position: number;
  sessionId: string;
  beganAt: string;
  coverage: Coverage;
  occurrences: (SessionOccurrence & { triage: Triage[] })[];
}

/** Ids, times, codes and names. It holds no text that anyone spoke or typed as a reason. */
export interface CallNotice extends Pick<ViolatingCall, 'sessionId' | 'beganAt' | 'coverage'> {
  /** One for each control, actor, version and rule, in the order of arrival. */
  violations: [NoticedViolation, ...NoticedViolation[]];
  violationsLeftOut: number;
}

interface NoticedViolation {
  control: string | null;
  severities: string[];
  actor: string | null;
  policyVersion: string | null;
  at: string;
  receivedAt: string;
  eventId: string | null;
  finding: { fingerprint: string; rule: FindingRule; severity: FindingSeverity };
}

/**
 * Null unless this is the event that first gave the call a violation for the route. That depends on nothing that
 * happens later, triage included, so each call has one such event and no list of announced calls is needed.
 */
export function callNoticeOf(call: ViolatingCall, route: Route, start: string): CallNotice | null {
  const wanted = call.occurrences
    .flatMap(({ violation, ...occurrence }) => (violation ? [{ ...occurrence, ...violation }] : []))
    .filter(({ rule, subject, first, triage }) => {
      const classThen = classOf(triage.filter(({ at }) => at <= first.receivedAt));
      const finding = { rule, subject, severity: RULES[rule].severity, class: classThen };
      return first.receivedAt >= start && matches(route.match, finding);
    })
    .sort(
      (a, b) => a.first.position - b.first.position || compareText(a.subject.control ?? '', b.subject.control ?? ''),
    );
  const [earliest, ...others] = wanted
    .slice(0, MAX_LISTED)
    .map(({ subject, severities, at, first, eventIds, fingerprint, rule }): NoticedViolation => ({
      control: subject.control ?? null,
      severities,
      actor: subject.actor ?? null,
      policyVersion: subject.policyVersion ?? null,
      at,
      receivedAt: first.receivedAt,
      eventId: eventIds[0] ?? null,
      finding: { fingerprint, rule, severity: RULES[rule].severity },
    }));
  if (!earliest || wanted[0]?.first.position !== call.position) return null;
  const { sessionId, beganAt, coverage } = call;
  const violationsLeftOut = Math.max(wanted.length - MAX_LISTED, 0);
  return { sessionId, beganAt, coverage, violations: [earliest, ...others], violationsLeftOut };
}
