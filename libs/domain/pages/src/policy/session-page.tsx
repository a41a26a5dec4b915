import {
  allNodes,
  CALL,
  ERASURE,
  EVENT_REPLAY,
  gql,
  REPLAY,
  REVIEW,
  type ResultOf,
  type ReviewData,
  type RunQuery,
} from '#lib/domain/graphql';
import { CorrectionForm } from '../calls/correction-form.js';
import { ReviewForms, RulingForm } from '../calls/review-forms.js';
import { withQuery } from '../frame/links.js';
import { found, nextPage, required, type Page } from '../frame/page.js';
import { Choice } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { CallPrivacy } from '../privacy/call-privacy.js';
import { policyNames } from './policy-names.js';
import type { ReplayData, SessionTurnData } from './session-data.js';
import { SessionView } from './session-view.js';

const TURN = gql(`fragment Turn on SessionTurn {
  number eventIds at actor speaker coverage otherLanguages text { value withheld } stages policyVersion action reasonCode
  violations { control severity description disputed reportedDescription { value } } }`);

const SESSION = gql(
  `query ($id: ID!, $first: Int, $after: String) { session(id: $id) {
    ...Call reviews { ...Review } withdrawal { eventId submitter author at reason { value } }
    disclosure { how secondsFromStart turn { number } }
    disclosedBeforeProtectedData humanRequests { outcome turn { number } }
    optOutRequested optOuts { turnsAfter turn { number } } violationCounts { control count }
    erasure { ...Erasure } unreadableEventIds rejectionIds conflictIds
    replay { status askedVersion evaluated problemCount mismatches { message } }
    turns(first: $first, after: $after) {
      nodes { ...Turn replayProblems { ...EventReplay } } pageInfo { hasNextPage endCursor } } } }`,
  [CALL, REVIEW, ERASURE, TURN, EVENT_REPLAY],
);

const ASKED_REPLAY = gql(
  'query ($id: ID!, $version: String) { replay(sessionId: $id, policyVersion: $version) { ...Replay } }',
  [REPLAY],
);

const PROBLEMS = gql(
  `query ($id: ID!, $version: String, $after: String) { owner: replay(sessionId: $id, policyVersion: $version) {
    page: events(problemsOnly: true, after: $after) { nodes { ...EventReplay } pageInfo { hasNextPage endCursor } } } }`,
  [EVENT_REPLAY],
);

const turnOf = ({ text, violations, ...turn }: ResultOf<typeof TURN>): SessionTurnData => ({
  ...turn,
  text: text?.value ?? null,
  withheld: text?.withheld,
  violations: violations.map((each) => ({ ...each, reportedDescription: each.reportedDescription?.value ?? null })),
});

async function replayUnder(query: RunQuery, id: string, version: string): Promise<ReplayData | null> {
  const { replay } = await query(ASKED_REPLAY, { id, version });
  return replay && { ...replay, events: await allNodes(query, PROBLEMS, { id, version }) };
}

export const sessionPage: Page = {
  path: '/session',
  section: 'Calls',
  async show(request) {
    const { query } = request;
    const [id, version] = [required(request, 'id'), request.params.version];
    const answer = await query(SESSION, { id, after: request.params.after });
    const { turns, replay: stored, ...session } = found(answer.session, 'session', id);
    const replay =
      version === undefined
        ? stored && { ...stored, events: turns.nodes.flatMap(({ replayProblems }) => replayProblems) }
        : await replayUnder(query, id, version);
    const versions = await policyNames(query);

    const forms = {
      replay: (
        <form class="fields" id="replay" action="/session#replay">
          <input type="hidden" name="id" value={id} />
          <Choice
            label="Replay under"
            name="version"
            value={version}
            options={versions}
            blank="Each event's own version"
          />
          <button>Replay</button>
        </form>
      ),
      review: session.standing === 'COUNTED' && !session.erased && <ReviewForms {...session} />,
      ruling: (review: ReviewData) => (session.erased ? <></> : <RulingForm review={review} back="call" />),
      privacy: <CallPrivacy {...session} />,
      correction: !session.erased && (
        <Section title="Correct the call">
          <CorrectionForm {...session} />
        </Section>
      ),
    };
    const body = (
      <SessionView
        session={session}
        turns={turns.nodes.map(turnOf)}
        next={nextPage(request, turns)}
        replay={replay}
        forms={forms}
      />
    );
    const month = session.beganAt.slice(0, 7);
    const trail = [<a href={withQuery('/calls', { from: month, to: month })}>Calls in {month}</a>];
    return { title: `Call ${id}`, trail, body };
  },
};
