import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import { CALL, gql } from '#lib/domain/graphql';
import { Named, withQuery } from '../frame/links.js';
import { nextPage, type PageRequest } from '../frame/page.js';
import { NextPage } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { Replayed } from '../policy/session-replay.js';
import { NO_ACTOR } from '../text/calls.js';
import { sessionFilterOf, type CallParams } from './call-filter.js';
import { CallResult } from './call-result.js';

const CALLS = gql(
  `query ($filter: SessionFilter, $first: Int, $after: String) { total: sessionCount(filter: $filter)
    sessions(filter: $filter, order: NEWEST, first: $first, after: $after) {
      nodes { ...Call replay { status evaluated } } pageInfo { hasNextPage endCursor } } }`,
  [CALL],
);

export async function callList(request: PageRequest, params: CallParams): Promise<VNode> {
  const { after } = request.params;
  const { total, sessions } = await request.query(CALLS, { filter: sessionFilterOf(params), after });
  if (total === 0) return <p class="none">No call matches.</p>;
  const next = nextPage({ ...request, params }, sessions);
  return (
    <>
      <p>
        <strong>{countOf(total, 'call')}</strong>, newest first.{' '}
        <a href={withQuery('/calls.csv', params)}>Download the list as CSV</a>
      </p>
      <Table
        label="Calls"
        rows={sessions.nodes}
        empty="There are no more."
        columns={[
          { name: 'Call', kind: 'nowrap', cell: ({ id }) => <Named page="session" id={id} /> },
          { name: 'Result', cell: (call) => <CallResult call={call} /> },
          {
            name: 'Began',
            cell: ({ beganAt, startedAt, standing }) => [
              <Time at={beganAt} />,
              startedAt === null && standing === 'COUNTED' && <span class="range faint">by its receipt</span>,
            ],
          },
          {
            name: 'Actor',
            kind: 'nowrap',
            cell: ({ actors }) => (actors.length === 0 ? <None>{NO_ACTOR}</None> : actors.map((id) => <div>{id}</div>)),
          },
          { name: 'Turns', kind: 'number', cell: ({ turnCount }) => whole(turnCount) },
          { name: 'Replay', cell: (call) => <Replayed {...call} /> },
        ]}
      />
      <NextPage href={next && `${next}#calls`} />
    </>
  );
}
