import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { ReviewData } from '#lib/domain/graphql';
import { standingAdditions } from '#lib/domain/policy';
import { Cited } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { None, Time, words } from '../parts/values.js';
import { Ruled, type CallBacktest } from './session-backtest.js';
import type { SessionData, SessionTurnData } from './session-data.js';
import { Turns } from './turn-links.js';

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

function Backtested({ backtest, number }: { backtest: CallBacktest; number: number }): VNode {
  const change = backtest.changes.find(({ turns }) => turns.includes(number));
  return (
    <p>
      Under {backtest.candidate}:{' '}
      {change ? (
        <strong>
          <Ruled {...change.candidate} />
        </strong>
      ) : (
        'the same'
      )}
    </p>
  );
}

interface Props {
  turn: SessionTurnData;
  session: SessionData;
  /** What is amiss with its replay. */
  replayed: string[];
  backtest?: CallBacktest;
}

export function Turn({ turn, session, replayed, backtest }: Props): VNode {
  const { anchorOf } = useContext(Turns);
  const { number, speaker, actor, at, action, reasonCode, violations, stages, policyVersion, eventIds } = turn;
  const isAbout = (review: Pick<ReviewData, 'eventIds'>): boolean =>
    review.eventIds.some((id) => eventIds.includes(id));
  const added = standingAdditions(session.reviews).filter(isAbout);
  const pending = session.reviews.filter((review) => review.status === 'PENDING' && isAbout(review));
  const isBad = added.length > 0 || violations.some(({ disputed }) => !disputed);
  const isUnread = turn.coverage === 'NONE' || turn.coverage === 'PARTIAL';
  return (
    <li id={anchorOf(number)} class={isBad ? 'bad' : isUnread ? 'warn' : undefined}>
      <p>
        <strong>
          Turn {number}, {speaker === null ? 'speaker unknown' : words(speaker)}
          {actor !== null && `, actor ${actor}`}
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
        {replayed.map((status) => [' Replay: ', <Badge value={status} />])}{' '}
        <small class="faint">
          {stages.join(' → ')} · {policyVersion ?? 'no policy version'}
        </small>
      </p>
      {backtest && action !== null && <Backtested backtest={backtest} number={number} />}
    </li>
  );
}
