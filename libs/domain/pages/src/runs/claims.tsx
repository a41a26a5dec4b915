import type { VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { Badge } from '../parts/badge.js';
import { Table } from '../parts/table.js';
import { None, words } from '../parts/values.js';

export const CLAIMS = gql(`fragment Claims on Turn {
  operations { index op ok namespace keyOrQuery scope transport returnedRecords durationMs }
  claims { id category grounded textSha256 groundings { operationIndex strength supported } } }`);

type Props = ResultOf<typeof CLAIMS>;

export const operationAnchor = (index: number): string => `operation-${index}`;

function Grounding({
  operationIndex: index,
  strength,
  supported,
  operation,
}: Props['claims'][number]['groundings'][number] & { operation?: Props['operations'][number] }): VNode {
  if (!operation) return <div>No support: the turn has no operation {index}.</div>;
  const { op, ok, namespace, returnedRecords } = operation;
  return (
    <div>
      {supported ? 'Supported by' : 'No support from'} <a href={`#${operationAnchor(index)}`}>operation {index}</a>:{' '}
      {words(op)} in <code>{namespace}</code>
      {ok ? op === 'RECALL' && `, which returned ${countOf(returnedRecords, 'record')}` : ', which failed'}.{' '}
      <span class="faint">The agent rates it "{words(strength)}".</span>
    </div>
  );
}

export function Claims({ claims, operations }: Props): VNode {
  return (
    <Table
      label="Claims"
      rows={claims}
      empty="It made no claim."
      columns={[
        {
          name: 'Claim',
          cell({ id }) {
            const anchor = `claim-${encodeURIComponent(id.toWellFormed())}`;
            return (
              <a id={anchor} href={`#${anchor}`}>
                {id}
              </a>
            );
          },
        },
        {
          name: 'Grounded',
          cell: ({ grounded }) => <Badge value={grounded ? 'YES' : 'NO'} />,
        },
        { name: 'Kind', cell: ({ category }) => words(category) },
        {
          name: 'Rests on',
          kind: 'prose',
          cell: ({ groundings }) =>
            groundings.length === 0 ? (
              <None>The agent points at no operation.</None>
            ) : (
              groundings.map((given) => <Grounding {...given} operation={operations[given.operationIndex]} />)
            ),
        },
        { name: 'SHA-256 of its text', kind: 'prose', cell: ({ textSha256 }) => <code>{textSha256}</code> },
      ]}
    />
  );
}
