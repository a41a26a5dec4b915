import type { VNode } from 'preact';
import { whole } from '#lib/domain/events';
import { CALL, gql } from '#lib/domain/graphql';
import { Named, withQuery } from '../frame/links.js';
import type { PageRequest } from '../frame/page.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { Replayed } from '../policy/session-replay.js';
import { NO_ACTOR } from '../text/calls.js';
import { sessionFilterOf, type CallParams } from './call-filter.js';
import { CallResult } from './call-result.js';

const CALLS = gql(
  `query ($filter: SessionFilter, $first: Int, $after: String, $reverse: Boolean) {
    sessions(filter: $filter, order: NEWEST, first: $first, after: $after, reverse: $reverse) {
      nodes { ...Call replay { status evaluated } } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [CALL],
);

export async function callList(request: PageRequest, params: CallParams): Promise<VNode> {
  const list = await readList(
    { ...request, params: { ...request.params, ...params } },
    { noun: 'call', sorts: FROM_NEWEST, anchor: 'calls' },
    async (place) => (await request.query(CALLS, { filter: sessionFilterOf(params), ...place })).sessions,
  );
  return (
    <Listed list={list} empty="No call matches.">
      <Table
        label="Calls"
        rows={list.nodes}
        columns={[
          { name: 'Call', cell: ({ id }) => <Named page="session" id={id} /> },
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
            cell: ({ actors }) => (actors.length === 0 ? <None>{NO_ACTOR}</None> : actors.map((id) => <div>{id}</div>)),
          },
          { name: 'Turns', kind: 'number', cell: ({ turnCount }) => whole(turnCount) },
          { name: 'Replay', cell: (call) => <Replayed {...call} /> },
        ]}
      />
      <p class="actions">
        <a href={withQuery('/calls.csv', params)}>Download the list as CSV</a>
      </p>
    </Listed>
  );
}
