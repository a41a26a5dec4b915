import { gql, type ResultOf } from './gql.js';

export const CALL = gql(`fragment Call on Session {
  id beganAt startedAt actors turnCount policyVersions standing coverage coverageReason violatedControls reviewedControls
  erased caveats { control message } reviews { kind control status } withdrawal { replacement } }`);

export const CALLS_QUERY = gql(
  `query ($filter: SessionFilter, $first: Int, $after: String) {
    page: sessions(filter: $filter, order: NEWEST, first: $first, after: $after) {
      nodes { ...Call } pageInfo { hasNextPage endCursor } } }`,
  [CALL],
);

export const CALL_COUNT_QUERY = gql('query ($filter: SessionFilter) { sessionCount(filter: $filter) }');

export const CALL_RATES = gql(`fragment CallRates on CallRates {
  period actor judged violated rate violatedAsReviewed rateAsReviewed notFullyRead violatedNotFullyRead rejected withdrawn
  underReview reviewedWithoutApproval
  controls { control violated rate violatedAsReviewed rateAsReviewed violatedNotFullyRead underReview caveat } }`);

export const CALL_RATES_QUERY = gql(
  `query ($from: String, $to: String, $period: RatePeriod, $byActor: Boolean, $actor: String, $after: String) {
    page: callRates(from: $from, to: $to, period: $period, byActor: $byActor, actor: $actor, after: $after) {
      nodes { ...CallRates } pageInfo { hasNextPage endCursor } } }`,
  [CALL_RATES],
);

export const REVIEW = gql(`fragment Review on Review {
  eventId sessionId kind control eventIds status submitter author at reason { value }
  ruling { eventId submitter author at reason { value } } }`);

export const REVIEWS_QUERY = gql(
  `query ($status: ReviewStatus, $sessionId: ID, $first: Int, $after: String, $reverse: Boolean) {
    page: reviews(status: $status, sessionId: $sessionId, first: $first, after: $after, reverse: $reverse) {
      nodes { ...Review } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [REVIEW],
);

export const REVIEW_MUTATION = gql(
  `mutation ($sessionId: ID!, $kind: ReviewKind!, $control: String!, $turn: Int, $reason: String!, $author: String) {
    review: reviewCall(sessionId: $sessionId, kind: $kind, control: $control, turn: $turn, reason: $reason, author: $author) {
      ...Review } }`,
  [REVIEW],
);

export const RULING_MUTATION = gql(
  `mutation ($review: ID!, $approve: Boolean!, $reason: String, $author: String) {
    review: ruleOnReview(review: $review, approve: $approve, reason: $reason, author: $author) { ...Review } }`,
  [REVIEW],
);

export const CALL_QUERY = gql('query ($id: ID!) { session(id: $id) { ...Call reviews { ...Review } } }', [
  CALL,
  REVIEW,
]);

const CALL_TURN = gql(`fragment CallTurn on SessionTurn {
  number at actor speaker text { value } otherLanguages violations { control severity description disputed } }`);

export const CALL_TURNS_QUERY = gql(
  `query ($id: ID!, $after: String) { owner: session(id: $id) {
    page: turns(after: $after) { nodes { ...CallTurn } pageInfo { hasNextPage endCursor } } } }`,
  [CALL_TURN],
);

export type CallData = ResultOf<typeof CALL>;
export type CallRatesData = ResultOf<typeof CALL_RATES>;
export type ReviewData = ResultOf<typeof REVIEW>;
export type CallDetail = Omit<CallData, 'reviews'> & { reviews: ReviewData[]; turns: ResultOf<typeof CALL_TURN>[] };
