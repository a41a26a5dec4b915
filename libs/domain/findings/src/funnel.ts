import { sum } from 'es-toolkit';
import { compareNaturally, extended } from '#lib/domain/events';
import { FINDING_STATUSES, type Finding, type FindingStatus, type Problem } from './finding.js';
import { FINDING_RULES, RULES, titleOf, type FindingRule } from './rules/catalogue.js';
import { FINDING_SEVERITIES, type FindingSeverity } from './severity.js';
import { classOf, FINDING_CLASSES, lastStatusDecision, type FindingClass, type Triage } from './triage.js';

/**
 * A resolve covers the occurrences known then. One that was received before it, and recorded after, shows in the count
 * or by its date. Version 0.1.0 stored only that date.
 */
function statusByPerson(
  { status, latest, latestReceivedAt, occurrenceCount }: Problem,
  triage: Triage[],
): FindingStatus {
  const last = lastStatusDecision(triage);
  if (!last?.resolvedThrough) return status;
  const { receivedAt, occurrences } = last.known ?? { receivedAt: last.at, occurrences: Infinity };
  const hasNews =
    (latestReceivedAt ?? '') > receivedAt || occurrenceCount > occurrences || (latest.at ?? '') > last.resolvedThrough;
  return hasNews ? 'REGRESSED' : 'RESOLVED';
}

/** A problem, with what people have decided about it. */
export function findingOf(problem: Problem, triage: Triage[]): Finding {
  return extended(problem, {
    status: problem.source === 'SESSIONS' ? statusByPerson(problem, triage) : problem.status,
    severity: RULES[problem.rule].severity,
    title: titleOf(problem.rule, problem.subject),
    class: classOf(triage),
    triage,
  });
}

export type FindingRank = [resolved: number, severity: number, rule: number, title: string, fingerprint: string];

/** What still needs work comes first, the gravest at the top. Counts stay out, so that pages hold while they grow. */
export function rankOf({ status, severity, rule, title, fingerprint }: Finding): FindingRank {
  const resolved = Number(status === 'RESOLVED');
  return [resolved, FINDING_SEVERITIES.indexOf(severity), FINDING_RULES.indexOf(rule), title, fingerprint];
}

export function compareRanks(a: FindingRank, b: FindingRank): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || compareNaturally(a[3], b[3]) || compareNaturally(a[4], b[4]);
}

/** Each list matches any of its values. */
export interface FindingFilter {
  release?: string | null;
  source?: Problem['source'] | null;
  rule?: FindingRule[] | null;
  severity?: FindingSeverity[] | null;
  class?: FindingClass[] | null;
  status?: FindingStatus[] | null;
  /** Only those about one of these actors. */
  party?: string[];
}

export function matchesFilter(finding: Finding, filter: FindingFilter): boolean {
  const among = <Value>(value: Value, wanted?: Value[] | null): boolean => !wanted || wanted.includes(value);
  return (
    (filter.release == null || filter.release === finding.subject.release) &&
    (filter.source == null || filter.source === finding.source) &&
    among(finding.subject.actor, filter.party) &&
    among(finding.rule, filter.rule) &&
    among(finding.severity, filter.severity) &&
    among(finding.class, filter.class) &&
    among(finding.status, filter.status)
  );
}

export interface Funnel {
  findings: number;
  occurrences: number;
  byClass: { class: FindingClass; count: number }[];
  bySeverity: { severity: FindingSeverity; count: number }[];
  byStatus: { status: FindingStatus; count: number }[];
}

export function funnelOf(findings: Finding[]): Funnel {
  const count = (field: 'class' | 'severity' | 'status', value: string): number =>
    findings.filter((finding) => finding[field] === value).length;
  return {
    findings: findings.length,
    occurrences: sum(findings.map(({ occurrenceCount }) => occurrenceCount)),
    byClass: FINDING_CLASSES.map((value) => ({ class: value, count: count('class', value) })),
    bySeverity: FINDING_SEVERITIES.map((severity) => ({ severity, count: count('severity', severity) })),
    byStatus: FINDING_STATUSES.map((status) => ({ status, count: count('status', status) })),
  };
}
