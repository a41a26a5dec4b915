import { uniq } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import { countOf, groupBy } from '#lib/domain/events';
import type { ReviewData } from '#lib/domain/graphql';
import { standingAdditions } from '#lib/domain/policy';
import { ResultNotice } from '../calls/call-result.js';
import { ReviewList } from '../calls/review-list.js';
import { Cited } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { NextPage, Notice, Section } from '../parts/layout.js';
import { None, Time, words } from '../parts/values.js';
import { SessionAnswers } from './session-answers.js';
import { turnNumber, type ReplayData, type SessionData, type SessionTurnData } from './session-data.js';
import { ReplayDifferences, ReplayNotice } from './session-replay.js';

interface Props {
  session: SessionData;
  /** Null when no event can be replayed. */
  replay: ReplayData | null;
  /** All of its turns, or one page. */
  turns: SessionTurnData[];
  next?: string | null;
  /** The console's. A report has none. */
  forms?: Record<'replay' | 'review' | 'correction' | 'privacy', ComponentChildren> & {
    ruling: (review: ReviewData) => VNode;
  };
}

function Speech({ text, withheld, erased }: SessionTurnData & { erased: boolean }): VNode {
  if (erased) return <None>The speech is erased.</None>;
  if (withheld) return <None>Speech withheld: your credential lacks the scope "text".</None>;
  return text ? <q>{text}</q> : <None>No speech was recorded.</None>;
}

function NotJudged({ coverage, otherLanguages }: SessionTurnData): VNode | null {
  if (coverage === null || coverage === 'FULL') return null;
  return (
    <p>
      <Badge value={coverage === 'NONE' ? 'not judged' : 'partly judged'} tone="warn" />{' '}
      {otherLanguages.length > 0
        ? `Its policy does not cover speech in this language: ${otherLanguages.join(', ')}.`
        : 'No control was applied to it.'}
    </p>
  );
}

function Turn({ turn, session, replayed }: { turn: SessionTurnData; session: SessionData; replayed: string[] }): VNode {
  const { number, speaker, actor, at, action, reasonCode, violations, stages, policyVersion, eventIds } = turn;
  const isAbout = (review: Pick<ReviewData, 'eventIds'>): boolean =>
    review.eventIds.some((id) => eventIds.includes(id));
  const added = standingAdditions(session.reviews).filter(isAbout);
  const pending = session.reviews.filter((review) => review.status === 'PENDING' && isAbout(review));
  const isBad = added.length > 0 || violations.some(({ disputed }) => !disputed);
  const isUnread = turn.coverage === 'NONE' || turn.coverage === 'PARTIAL';
  return (
    <li class={isBad ? 'bad' : isUnread ? 'warn' : undefined}>
      <p>
        <strong>
          Turn {number}, {speaker === null ? 'speaker unknown' : words(speaker)}
          {session.actors.length > 1 && actor !== null && `, actor ${actor}`}
        </strong>{' '}
        <span class="faint">
          <Time at={at} />
        </span>
        <Cited eventIds={eventIds} />
      </p>
      <p>
        <Speech {...turn} erased={session.erased} />
      </p>
      <NotJudged {...turn} />
      {violations.map(({ control, severity, description, reportedDescription, disputed }) => (
        <p>
          <Badge value={severity?.toUpperCase() ?? 'severity unknown'} /> <strong>Violates {control}.</strong>{' '}
          {description ?? reportedDescription ?? (
            <None>The description is {session.erased ? 'erased' : 'withheld'}, since it may quote speech.</None>
          )}
          {disputed && [' ', <Badge value="disputed" tone="warn" />, ' As reviewed, it does not count.']}
        </p>
      ))}
      {added.map(({ control }) => (
        <p>
          <Badge value="added by a review" tone="bad" /> <strong>Violates {control}.</strong>
        </p>
      ))}
      {pending.map(({ kind, control }) => (
        <p>
          <Badge value="under review" tone="warn" /> The {words(kind)} of {control} awaits approval.
        </p>
      ))}
      <p>
        {action === null ? <None>No decision was recorded.</None> : <Badge value={action} />} <code>{reasonCode}</code>
        {replayed.map((status) => [' Replay: ', <Badge value={status} />])}
      </p>
      <p class="faint">
        <small>
          {stages.join(' → ')} · {policyVersion ?? 'no policy version'}
        </small>
      </p>
    </li>
  );
}

/** Says nothing unless all of a review's turns are among these. */
function turnsOf({ eventIds }: ReviewData, turns: SessionTurnData[]): string | null {
  const numbers = uniq(eventIds.map((id) => turnNumber(turns, id)));
  if (numbers.length === 0 || numbers.includes(null)) return null;
  return ` in turn${numbers.length > 1 ? 's' : ''} ${numbers.join(', ')}`;
}

const isAmiss = ({ status }: { status: string }): boolean => status !== 'MATCH' && status !== 'ERASED';

export function SessionView({ session, turns, replay, next = null, forms }: Props): VNode {
  const { turnCount, reviews } = session;
  const problems = groupBy(replay?.events.filter(isAmiss) ?? [], ({ eventId }) => eventId);
  const missing = Object.entries({
    'unreadable event': session.unreadableEventIds,
    'rejected record': session.rejectionIds,
    'conflicting record': session.conflictIds,
  }).filter(([, ids]) => ids.length > 0);
  // A replay that matches comes last, where it cannot be taken for the call's result.
  const isReplayFirst = replay !== null && isAmiss(replay);
  const replayed = (
    <Section title="Replay">
      {forms?.replay}
      {replay ? <ReplayNotice replay={replay} /> : <Notice title="There is no event to replay." />}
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
      {turnCount > 0 && (
        <>
          <Section title="What an auditor asks">
            {session.coverage !== 'FULL' && <p>These answers rest only on the speech that was judged.</p>}
            <SessionAnswers session={session} />
          </Section>
          <Section title={`Timeline of ${countOf(turnCount, 'turn')}`}>
            <ol class="timeline">
              {turns.map((turn) => (
                <Turn
                  turn={turn}
                  session={session}
                  replayed={uniq(turn.eventIds.flatMap((id) => problems.get(id) ?? []).map(({ status }) => status))}
                />
              ))}
            </ol>
            <NextPage href={next} />
          </Section>
        </>
      )}
      {(reviews.length > 0 || forms?.review) && (
        <Section title="Reviews" id={forms && 'reviews'}>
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
