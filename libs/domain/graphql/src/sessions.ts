import { gql, type ResultOf, type VariablesOf } from './gql.js';

export const REPLAY = gql(`fragment Replay on Replay {
  sessionId status askedVersion policyVersions spansVersions evaluated problemCount
  mismatches { cause eventVersion otherVersion message } }`);

export const EVENT_REPLAY = gql(`fragment EventReplay on EventReplay {
  eventId requestId stage policyVersion status evaluated failure differences { field recorded replayed } }`);

export const REPLAY_WITH_PROBLEMS = gql(
  `fragment ReplayWithProblems on Replay {
    ...Replay problems: events(problemsOnly: true) { nodes { ...EventReplay } } }`,
  [REPLAY, EVENT_REPLAY],
);

const RULING = gql('fragment Ruling on Ruling { action reasonCode violations { control severity } }');

const CHANGED_DECISION = gql(
  `fragment ChangedDecision on ChangedDecision {
    sessionId requestId eventIds policyVersion controls text { value } stored { ...Ruling } candidate { ...Ruling } }`,
  [RULING],
);

export const BACKTEST_QUERY = gql(
  `query ($candidate: String, $draft: JSON, $filter: SessionFilter, $after: String, $count: Boolean!, $every: Boolean!) {
    page: backtest(candidate: $candidate, draft: $draft, filter: $filter, after: $after) {
      totalSessions @include(if: $count)
      candidate digest sessions changedSessions decisions changedDecisions notCompared erasedSessions
      controls { control changed violatedBefore violatedAfter newlyViolated noLongerViolated }
      actionChanges { from to count }
      examples @skip(if: $every) { ...ChangedDecision }
      changes @include(if: $every) { ...ChangedDecision }
      pageInfo { hasNextPage endCursor } } }`,
  [CHANGED_DECISION],
);

export const POLICIES_QUERY = gql(`query ($after: String) {
  page: policies(after: $after) { nodes { name digest registeredAt eventId rules } pageInfo { hasNextPage endCursor } } }`);

export type SessionFilter = NonNullable<VariablesOf<typeof BACKTEST_QUERY>['filter']>;
export type ReplayWithProblems = ResultOf<typeof REPLAY_WITH_PROBLEMS>;
export type ChangedDecisionData = ResultOf<typeof CHANGED_DECISION>;
