import { uniq } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import { countOf, groupBy } from '#lib/domain/events';
import type { ReviewData } from '#lib/domain/graphql';
import { ResultNotice } from '../calls/call-result.js';
import { ReviewList } from '../calls/review-list.js';
import { Cited } from '../frame/links.js';
import { ExportButton } from '../ledger/export-form.js';
import { Notice, Section } from '../parts/layout.js';
import { SessionAnswers } from './session-answers.js';
import { BacktestNotice, type CallBacktest } from './session-backtest.js';
import { turnNumber, type ReplayData, type SessionData, type SessionTurnData } from './session-data.js';
import { ReplayDifferences, ReplayNotice } from './session-replay.js';
import { Turn } from './timeline-turn.js';
import { TurnLinks } from './turn-links.js';

interface Props {
  session: SessionData;
  /** Null when no event can be replayed. */
  replay: ReplayData | null;
  /** All of its turns, or one page. */
  turns: SessionTurnData[];
  /** The list of its turns that violate, if any does. */
  violations: ComponentChildren;
  backtest?: CallBacktest | string;
  /** The console's. A report has none. */
  forms?: Record<'replay' | 'review' | 'correction' | 'privacy' | 'above' | 'below', ComponentChildren> & {
    ruling: (review: ReviewData) => VNode;
  };
}

/** Says nothing unless all of a review's turns are among these. */
function turnsOf({ eventIds }: ReviewData, turns: SessionTurnData[]): ComponentChildren {
  const numbers = uniq(eventIds.map((id) => turnNumber(turns, id)));
  const known = numbers.filter((number) => number !== null);
  return known.length > 0 && known.length === numbers.length && [' in ', <TurnLinks numbers={known} />];
}

const isAmiss = ({ status }: { status: string }): boolean => status !== 'MATCH' && status !== 'ERASED';

export function SessionView({ session, turns, replay, violations, backtest, forms }: Props): VNode {
  const { turnCount, reviews } = session;
  const problems = groupBy(replay?.events.filter(isAmiss) ?? [], ({ eventId }) => eventId);
  const missing = Object.entries({
    'unreadable event': session.unreadableEventIds,
    'rejected record': session.rejectionIds,
    'conflicting record': session.conflictIds,
  }).filter(([, ids]) => ids.length > 0);
  // A replay that matches comes last, where it cannot be taken for the call's result.
  const isReplayFirst = backtest !== undefined || (replay !== null && isAmiss(replay));
  const replayed = (
    <Section title="Replay">
      {forms?.replay}
      {replay ? <ReplayNotice replay={replay} /> : <Notice title="There is no event to replay." />}
      {backtest !== undefined && <BacktestNotice backtest={backtest} />}
      {replay && <ReplayDifferences replay={replay} turns={turns} />}
    </Section>
  );
  return (
    <>
      <ResultNotice call={session} />
      {missing.length > 0 && (
        <Notice tone="warn" title="These answers leave out some of the session's records.">
          {missing.map(([noun, ids]) => (
            <p>
              {countOf(ids.length, noun)}: <Cited eventIds={ids} />
            </p>
          ))}
        </Notice>
      )}
      {isReplayFirst && replayed}
      {violations && <Section title="Violations">{violations}</Section>}
      {turnCount > 0 && (
        <>
          <Section title="What an auditor asks">
            {session.coverage !== 'FULL' && <p>These answers rest only on the speech that was judged.</p>}
            <SessionAnswers session={session} />
            <ExportButton scope="session" id={session.id} />
          </Section>
          <Section title={`Timeline of ${countOf(turnCount, 'turn')}`} id="timeline">
            {forms?.above}
            <ol class="timeline">
              {turns.map((turn) => (
                <Turn
                  turn={turn}
                  session={session}
                  backtest={typeof backtest === 'object' ? backtest : undefined}
                  replayed={uniq(turn.eventIds.flatMap((id) => problems.get(id) ?? []).map(({ status }) => status))}
                />
              ))}
            </ol>
            {forms?.below}
          </Section>
        </>
      )}
      {(reviews.length > 0 || forms?.review) && (
        <Section title="Reviews">
          <ReviewList
            reviews={reviews}
            empty="Nobody has reviewed it."
            where={(review) => turnsOf(review, turns)}
            ruling={forms?.ruling}
          />
          {forms?.review}
        </Section>
      )}
      {forms?.correction}
      {forms?.privacy}
      {!isReplayFirst && replayed}
    </>
  );
}
