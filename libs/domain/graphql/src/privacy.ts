import { gql, type ResultOf } from './gql.js';

export const ERASE_MUTATION =
  gql(`mutation ($sessions: [ID!], $subject: String, $rejections: [ID!], $reason: String!, $dryRun: Boolean!) {
  plan: erase(sessions: $sessions, subject: $subject, rejections: $rejections, reason: $reason, dryRun: $dryRun) {
    dryRun rejections sessions { id erased beganAt actors turns reviews rejections conflicts replacement } } }`);

export const ERASURE = gql(
  'fragment Erasure on Erasure { eventId stream event submitter at reason final onceInClear }',
);

export const ERASURES_QUERY = gql(
  `query ($first: Int, $after: String, $reverse: Boolean) {
    page: erasures(first: $first, after: $after, reverse: $reverse) {
      nodes { ...Erasure } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [ERASURE],
);

const HOLD = gql('fragment Hold on Hold { id sessions subject actor reason submitter at releasedBy releasedAt }');

export const HOLDS_QUERY = gql(
  `query ($standing: Boolean, $first: Int, $after: String, $reverse: Boolean) {
    page: holds(standing: $standing, first: $first, after: $after, reverse: $reverse) {
      nodes { ...Hold } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [HOLD],
);

export const PLACE_HOLD_MUTATION = gql(
  `mutation ($sessions: [ID!], $subject: String, $actor: String, $reason: String!) {
    hold: placeHold(sessions: $sessions, subject: $subject, actor: $actor, reason: $reason) { ...Hold } }`,
  [HOLD],
);

export const RELEASE_HOLD_MUTATION = gql('mutation ($id: ID!) { hold: releaseHold(id: $id) { ...Hold } }', [HOLD]);

export const READS_QUERY = gql(`query ($id: ID!, $first: Int, $after: String, $reverse: Boolean) {
  page: reads(sessionId: $id, first: $first, after: $after, reverse: $reverse) {
    nodes { eventId reader at route } totalCount pageInfo { hasNextPage startCursor endCursor } } }`);

export type ErasurePlanData = ResultOf<typeof ERASE_MUTATION>['plan'];
export type ErasureData = ResultOf<typeof ERASURE>;
export type HoldData = ResultOf<typeof HOLD>;
export type SpeechReadData = ResultOf<typeof READS_QUERY>['page']['nodes'][number];
