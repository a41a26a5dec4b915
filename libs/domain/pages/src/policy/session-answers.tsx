import { sumBy } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, groupBy, whole } from '#lib/domain/events';
import { Badge } from '../parts/badge.js';
import { Facts } from '../parts/layout.js';
import { None, Time } from '../parts/values.js';
import type { SessionData } from './session-data.js';
import { TurnLinks } from './turn-links.js';

const DISCLOSED: Partial<Record<string, string>> = {
  SPOKEN: 'The agent said so',
  REPORTED: 'The sender reported it',
  FORCED: 'The agent did not, so the reply was made to say it',
};

const listed = (names: string[]): VNode => (names.length === 0 ? <None>unknown</None> : <>{names.join(', ')}</>);

/** What an auditor asks of a call. */
export function SessionAnswers({ session }: { session: SessionData }): VNode {
  const { disclosure, disclosedBeforeProtectedData: inOrder, humanRequests, optOuts } = session;
  const byControl = [...groupBy(session.violationCounts, ({ control }) => control)];
  const seconds = disclosure?.secondsFromStart ?? null;
  return (
    <Facts
      rows={[
        [
          'Began',
          session.startedAt === null ? (
            [<Time at={null} />, '; it counts as of its receipt, ', <Time at={session.beganAt} />]
          ) : (
            <Time at={session.startedAt} />
          ),
        ],
        ['Actor', listed(session.actors)],
        ['Policy version', listed(session.policyVersions)],
        [
          'Disclosed as automated?',
          disclosure
            ? [
                `${DISCLOSED[disclosure.how] ?? disclosure.how}, in `,
                <TurnLinks numbers={[disclosure.turn.number]} />,
                seconds !== null && `, ${seconds} s into the call`,
              ]
            : 'No turn shows a disclosure',
        ],
        [
          'Before protected data?',
          inOrder === null ? 'No protected data is on record' : <Badge value={inOrder ? 'YES' : 'NO'} />,
        ],
        [
          'Was a person asked for?',
          humanRequests.length === 0
            ? 'No request is on record'
            : humanRequests.map(({ turn, outcome }) => (
                <div>
                  In <TurnLinks numbers={[turn.number]} />:{' '}
                  {outcome === null ? <None>outcome unknown</None> : <Badge value={outcome} />}
                </div>
              )),
        ],
        [
          'Did anyone opt out?',
          session.optOutRequested === null ? (
            <None>unknown: another system's events cannot say</None>
          ) : optOuts.length === 0 ? (
            'No request is on record'
          ) : (
            optOuts.map(({ turn, turnsAfter }) => (
              <div>
                In <TurnLinks numbers={[turn.number]} />; {countOf(turnsAfter, 'turn')} followed
              </div>
            ))
          ),
        ],
        [
          'Violations in its turns, as decided',
          byControl
            .map(([control, found]) => `${whole(sumBy(found, ({ count }) => count))} of ${control}`)
            .join(', ') ||
            (session.coverage === 'FULL' ? 'None on record' : <None>unknown: it was not fully read</None>),
        ],
      ]}
    />
  );
}
