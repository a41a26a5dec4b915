import { gql, type ResultOf, type VariablesOf } from './gql.js';

/** What a key that is bound to actors may see. */
export const FINDING_FACTS = gql(`fragment FindingFacts on Finding {
  fingerprint rule severity class status title source occurrenceCount firstSeenAt resolvedIn
  subject { release framework transport scenario control actor policyVersion suite subject score task check sender }
  latest { at campaignId sessionId evaluationId message } }`);

export const FINDING_SYNC = gql('fragment Sync on FindingSync { state reason tracker key url lastError }');

const FINDING = gql('fragment Finding on Finding { ...FindingFacts sync { ...Sync } }', [FINDING_FACTS, FINDING_SYNC]);

export const FINDINGS_QUERY = gql(
  `query ($release: ID, $source: FindingSource, $rule: [FindingRule!], $severity: [FindingSeverity!],
    $class: [FindingClass!], $status: [FindingStatus!], $first: Int, $after: String) {
    page: findings(release: $release, source: $source, rule: $rule, severity: $severity, class: $class, status: $status,
      first: $first, after: $after) { nodes { ...Finding } pageInfo { hasNextPage endCursor } } }`,
  [FINDING],
);

export const FUNNEL_QUERY = gql(`query ($release: ID, $source: FindingSource, $rule: [FindingRule!],
  $severity: [FindingSeverity!], $class: [FindingClass!], $status: [FindingStatus!]) {
  findingFunnel(release: $release, source: $source, rule: $rule, severity: $severity, class: $class, status: $status) {
    findings occurrences byClass { class count } bySeverity { severity count } byStatus { status count } } }`);

export const FINDING_QUERY = gql(
  `query ($fingerprint: ID!, $first: Int, $after: String) { finding(fingerprint: $fingerprint) {
    ...Finding meaning triage { eventId class resolvedThrough reopened reason author submitter at }
    occurrences(first: $first, after: $after) {
      nodes { at campaignId sessionId evaluationId message eventIds } pageInfo { hasNextPage endCursor } } } }`,
  [FINDING],
);

export const TRIAGE_MUTATION = gql(
  `mutation ($fingerprints: [ID!]!, $class: FindingClass, $resolve: Boolean! = false, $reopen: Boolean! = false,
    $reason: String!, $author: String) {
    triageFindings(fingerprints: $fingerprints, class: $class, resolve: $resolve, reopen: $reopen, reason: $reason, author: $author) {
      ...Finding } }`,
  [FINDING],
);

export type FindingFilter = VariablesOf<typeof FUNNEL_QUERY>;
export type FindingData = ResultOf<typeof FINDING>;
export type FindingDetail = NonNullable<ResultOf<typeof FINDING_QUERY>['finding']>;
export type FunnelData = ResultOf<typeof FUNNEL_QUERY>['findingFunnel'];
