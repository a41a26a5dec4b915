import { gql, TRIAL_CELL, type EvaluationData, type ResultOf } from '#lib/domain/graphql';

// What both the console and an export's report give to the views of trials.

const EVALUATION_BRIEF = gql(`fragment EvaluationBrief on Evaluation {
  id releases tools at receivedAt finished withdrawal { reason } cells { scored errored } caveats { code } }`);

export const EVALUATIONS_QUERY = gql(
  `query ($release: ID, $first: Int, $after: String, $reverse: Boolean) {
    evaluations(release: $release, first: $first, after: $after, reverse: $reverse) {
    nodes { ...EvaluationBrief } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [EVALUATION_BRIEF],
);

export const CORRECTIONS_QUERY = gql(`query ($id: ID!) { evaluation(id: $id) {
  corrections { eventId target replacement reason author submitter at } } }`);

export const LATEST_CELLS_QUERY = gql(
  'query ($id: ID!) { release(id: $id) { trialCells { ...TrialCell caveats { code } } } }',
  [TRIAL_CELL],
);

export type EvaluationBrief = ResultOf<typeof EVALUATION_BRIEF>;
export type ShownEvaluation = EvaluationData & NonNullable<ResultOf<typeof CORRECTIONS_QUERY>['evaluation']>;
export type ShownCell = NonNullable<ResultOf<typeof LATEST_CELLS_QUERY>['release']>['trialCells'][number];

export interface ReleaseTrialsData {
  cells: ShownCell[];
  /** The newest. */
  evaluations: EvaluationBrief[];
  hasMore: boolean;
}
