import { clamp } from 'es-toolkit';
import type { VNode } from 'preact';
import { ProbativeError, whole } from '#lib/domain/events';
import { CALL, ERASURE, EVENT_REPLAY, gql, REPLAY, REVIEW, type ResultOf, type ReviewData } from '#lib/domain/graphql';
import { CorrectionForm } from '../calls/correction-form.js';
import { ReviewForms, RulingForm } from '../calls/review-forms.js';
import { consoleAddress, withQuery } from '../frame/links.js';
import { found, required, type Page, type PageRequest } from '../frame/page.js';
import { may } from '../frame/visit.js';
import { Filters } from '../parts/filters.js';
import { Choice, Field } from '../parts/forms.js';
import { inOrderOf, Listed, Pager, readList } from '../parts/lists.js';
import { CallPrivacy } from '../privacy/call-privacy.js';
import { policyNames } from './policy-names.js';
import { backtestOf } from './session-backtest.js';
import type { SessionTurnData } from './session-data.js';
import { SessionView } from './session-view.js';
import { Turns, turnsInDocument } from './turn-links.js';
import { ViolationTable } from './violations.js';

const TURNS_A_PAGE = 50;
const VIOLATIONS_A_PAGE = 10;

const TURN = gql(`fragment Turn on SessionTurn {
  number eventIds at actor speaker coverage otherLanguages text { value withheld } stages policyVersion action reasonCode
  violations { control severity description disputed reportedDescription { value } } }`);

const LENGTH = gql('query ($id: ID!) { session(id: $id) { turnCount } }');

const SESSION = gql(
  `query ($id: ID!, $first: Int, $from: Int) { session(id: $id) {
    ...Call reviews { ...Review } withdrawal { eventId submitter author at reason { value } }
    disclosure { how secondsFromStart turn { number } }
    disclosedBeforeProtectedData humanRequests { outcome turn { number } }
    optOutRequested optOuts { turnsAfter turn { number } } violationCounts { control count }
    erasure { ...Erasure } unreadableEventIds rejectionIds conflictIds
    replay { status askedVersion evaluated problemCount mismatches { message } }
    turns(first: $first, from: $from) { nodes { ...Turn replayProblems { ...EventReplay } } } } }`,
  [CALL, REVIEW, ERASURE, TURN, EVENT_REPLAY],
);

const VIOLATING = gql(`query ($id: ID!, $first: Int, $after: String, $reverse: Boolean) { session(id: $id) {
  violatingTurns(first: $first, after: $after, reverse: $reverse) {
    nodes { number actor violations { control severity description disputed } }
    totalCount pageInfo { hasNextPage startCursor endCursor } } } }`);

const ASKED_REPLAY = gql(
  'query ($id: ID!, $version: String) { replay(sessionId: $id, policyVersion: $version) { ...Replay } }',
  [REPLAY],
);

const turnOf = ({ text, violations, ...turn }: ResultOf<typeof TURN>): SessionTurnData => ({
  ...turn,
  text: text?.value ?? null,
  withheld: text?.withheld,
  violations: violations.map((each) => ({ ...each, reportedDescription: each.reportedDescription?.value ?? null })),
});

/** The turns of the page that holds the one that is asked for. */
interface Span {
  from: number;
  to: number;
  size: number;
  turnCount: number;
}

function spanOf({ params, maxRows }: PageRequest, turnCount: number): Span {
  const asked = params.turn?.trim() || '1';
  if (!/^\d+$/.test(asked)) throw new ProbativeError('BAD_INPUT', 'The turn must be a number such as 3.');
  const size = Math.min(TURNS_A_PAGE, maxRows);
  const from = Math.floor((clamp(Number(asked), 1, Math.max(turnCount, 1)) - 1) / size) * size + 1;
  return { from, to: Math.min(from + size - 1, turnCount), size, turnCount };
}

function pagersOf(request: PageRequest, { from, to, size, turnCount }: Span): Record<'above' | 'below', VNode | null> {
  if (turnCount <= size) return { above: null, below: null };
  const { id, version } = request.params;
  const at = (turn: number): string => `${withQuery(request.path, { id, version, turn })}#timeline`;
  const above = (
    <>
      <p>
        Turns {whole(from)} to {whole(to)} are on this page.
      </p>
      <Filters request={request} kept={{ id, version }} anchor="timeline" button="Go">
        <Field label="Go to turn" name="turn" type="number" required short />
      </Filters>
    </>
  );
  const [first, previous] = from > 1 ? [at(1), at(from - size)] : [null, null];
  return {
    above,
    below: <Pager label="Pages of turns" first={first} previous={previous} next={to < turnCount ? at(to + 1) : null} />,
  };
}

async function violationList(request: PageRequest, id: string): Promise<VNode | null> {
  const first = Math.min(VIOLATIONS_A_PAGE, request.maxRows);
  const list = await readList(
    request,
    { noun: 'violating turn', sorts: inOrderOf('turn'), anchor: 'violations' },
    async (place) =>
      found((await request.query(VIOLATING, { id, first, ...place })).session, 'session', id).violatingTurns,
  );
  if (list.total === 0) return null;
  return (
    <Listed list={list} empty="">
      <ViolationTable turns={list.nodes} />
    </Listed>
  );
}

export const sessionPage: Page = {
  path: '/session',
  section: 'Calls',
  async show(request) {
    const { query, visit } = request;
    const [id, version] = [required(request, 'id'), request.params.version];
    const span = spanOf(request, found((await query(LENGTH, { id })).session, 'session', id).turnCount);
    const answer = await query(SESSION, { id, from: span.from, first: span.size });
    const { turns, replay: stored, ...session } = found(answer.session, 'session', id);
    const replay = version === undefined ? stored : (await query(ASKED_REPLAY, { id, version })).replay;
    // Under another version, a turn's own problems are not what was asked about.
    const events = turns.nodes.flatMap((turn) =>
      (version ?? turn.policyVersion) === turn.policyVersion ? turn.replayProblems : [],
    );
    const isMismatch = version !== undefined && replay?.status === 'VERSION_MISMATCH';
    const versions = await policyNames(request);

    const forms = {
      ...pagersOf(request, span),
      replay: versions.length > 0 && !session.erased && (
        <Filters request={request} kept={{ id, turn: request.params.turn }} anchor="replay" button="Replay">
          <Choice
            label="Replay under"
            name="version"
            value={version}
            options={versions}
            blank="Each event's own version"
          />
        </Filters>
      ),
      review: session.standing === 'COUNTED' && !session.erased && may(visit, 'triage') && <ReviewForms {...session} />,
      ruling: (review: ReviewData) => (session.erased ? <></> : <RulingForm review={review} />),
      privacy: <CallPrivacy {...session} />,
      correction: !session.erased && <CorrectionForm {...session} />,
    };
    const here = turnsInDocument();
    const addressOf = (turn: number): string =>
      turn >= span.from && turn <= span.to
        ? here.addressOf(turn)
        : consoleAddress({ page: 'session', id, turn, version });
    const body = (
      <Turns.Provider value={{ ...here, addressOf }}>
        <SessionView
          session={session}
          turns={turns.nodes.map(turnOf)}
          violations={await violationList(request, id)}
          replay={replay && { ...replay, events }}
          backtest={isMismatch ? await backtestOf(request, session, version) : undefined}
          forms={forms}
        />
      </Turns.Provider>
    );
    const month = session.beganAt.slice(0, 7);
    const trail = [<a href={withQuery('/calls', { from: month, to: month })}>Calls in {month}</a>];
    return { title: `Call ${id}`, trail, body };
  },
};
