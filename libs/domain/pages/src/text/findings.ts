import { countOf, whole } from '#lib/domain/events';
import type { FindingData, FindingDetail, FunnelData } from '#lib/domain/graphql';
import { heading, list, paragraph, table, type Block } from './blocks.js';

const dayOf = (time: string | null): string => time?.slice(0, 10) ?? 'an unknown day';

function standing({ status, class: given, occurrenceCount, firstSeenAt, latest, resolvedIn }: FindingData): string {
  const [first, last] = [dayOf(firstSeenAt), dayOf(latest.at)];
  const seen = `${countOf(occurrenceCount, 'occurrence')}, ${first === last ? `on ${first}` : `from ${first} to ${last}`}`;
  return `${status}${resolvedIn === null ? '' : ` in ${resolvedIn}`}; ${given}; ${seen}`;
}

export function findingsPage(findings: FindingData[]): Block[] {
  return [
    list(
      findings.map((finding) => ({
        text: `${finding.fingerprint}  ${finding.severity}  ${finding.title}`,
        details: [standing(finding), ...(finding.status === 'RESOLVED' ? [] : [finding.latest.message])],
      })),
    ),
  ];
}

export function findingPage(finding: FindingDetail): Block[] {
  const { title, meaning, severity, rule, triage, occurrences, occurrenceCount } = finding;
  const older = occurrenceCount - occurrences.nodes.length;
  return [
    heading(1, title),
    paragraph(`${severity} ${rule}: ${meaning}`),
    paragraph(`${standing(finding)}.`),
    heading(2, 'Occurrences, newest first'),
    list(
      occurrences.nodes.map(({ at, campaignId, sessionId, evaluationId, message, eventIds }) => ({
        text: `${at ?? 'Time unknown'}  ${campaignId ?? sessionId ?? evaluationId ?? 'a published summary'}`,
        details: [message, ...eventIds.slice(0, 1).map((id) => `First event cited: ${id}`)],
      })),
    ),
    ...(older > 0 ? [paragraph(`GraphQL lists the other ${whole(older)}.`)] : []),
    ...(triage.length > 0 ? [heading(2, 'Triage')] : []),
    list(
      triage.map(({ at, author, submitter, class: given, resolvedThrough, reopened, reason }) => ({
        text: `${at}  ${author ?? submitter}: ${[given, resolvedThrough && 'resolved', reopened && 'reopened'].filter(Boolean).join(', ')}`,
        details: [reason],
      })),
    ),
  ];
}

export function funnelPage({ findings, occurrences, byClass, bySeverity, byStatus }: FunnelData): Block[] {
  const counts = (name: string, rows: [string, number][]): Block =>
    table(
      [name, 'Findings'],
      rows.map(([value, count]) => [value, String(count)]),
    );
  return [
    paragraph(`${countOf(findings, 'finding')}, from ${countOf(occurrences, 'occurrence')}.`),
    counts(
      'Status',
      byStatus.map(({ status, count }) => [status, count]),
    ),
    counts(
      'Severity',
      bySeverity.map(({ severity, count }) => [severity, count]),
    ),
    counts(
      'Class',
      byClass.map((row) => [row.class, row.count]),
    ),
  ];
}
