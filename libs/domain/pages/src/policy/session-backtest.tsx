import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, ProbativeError, whole } from '#lib/domain/events';
import { gql, type CallData, type ResultOf } from '#lib/domain/graphql';
import type { PageRequest } from '../frame/page.js';
import { may } from '../frame/visit.js';
import { Badge } from '../parts/badge.js';
import { Notice } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { TurnLinks } from './turn-links.js';

const LISTED = 10;

const RULED = gql('fragment Ruled on Ruling { action violations { control } }');

const BACKTEST = gql(
  `query ($filter: SessionFilter, $candidate: String) { backtest(filter: $filter, candidate: $candidate, first: 1) {
    candidate decisions notCompared changes { turns stored { ...Ruled } candidate { ...Ruled } } } }`,
  [RULED],
);

export type CallBacktest = ResultOf<typeof BACKTEST>['backtest'];

/** What another policy would decide in this call, or why that cannot be shown. */
export async function backtestOf(
  { query, visit }: PageRequest,
  { id, standing }: CallData,
  candidate: string,
): Promise<CallBacktest | string> {
  if (!may(visit, 'text')) return 'A backtest reads the speech, so it needs a credential with the scope "text".';
  try {
    return (await query(BACKTEST, { filter: { id, standing }, candidate })).backtest;
  } catch (error) {
    if (error instanceof ProbativeError && ['BAD_INPUT', 'NOT_FOUND'].includes(error.code)) return error.message;
    throw error;
  }
}

export function Ruled({ action, violations }: ResultOf<typeof RULED>): VNode {
  const controls = uniq(violations.map(({ control }) => control));
  return (
    <>
      <Badge value={action} /> {controls.length > 0 ? `violates ${controls.join(', ')}` : 'no violation'}
    </>
  );
}

export function BacktestNotice({ backtest }: { backtest: CallBacktest | string }): VNode {
  if (typeof backtest === 'string') return <Notice tone="warn" title={`No backtest: ${backtest}`} />;
  const { candidate, decisions, notCompared, changes } = backtest;
  if (decisions === 0) return <Notice tone="warn" title="No backtest: this call has no decision to compare with." />;
  const title = `Backtest: ${candidate} would decide ${changes.length === 0 ? 'none' : whole(changes.length)} of ${countOf(decisions, 'decision')} otherwise.`;
  return (
    <Notice tone={changes.length > 0 ? 'warn' : 'plain'} title={title}>
      {changes.length > 0 && (
        <Table
          label="Decisions that would change"
          rows={changes.slice(0, LISTED)}
          columns={[
            { name: 'Turn', cell: ({ turns }) => <TurnLinks numbers={turns} noun="Turn" /> },
            { name: 'As recorded', cell: ({ stored }) => <Ruled {...stored} /> },
            { name: 'It would be', cell: (change) => <Ruled {...change.candidate} /> },
          ]}
        />
      )}
      <p>
        {changes.length > LISTED && `These are the first ${LISTED}. `}
        {notCompared > 0 && `${countOf(notCompared, 'request')} had no decision to compare with. `}
        Each turn below says what it would decide. Nothing is stored, and no figure changes.
      </p>
    </Notice>
  );
}
