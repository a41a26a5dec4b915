import { whole } from '#lib/domain/events';
import { allNodes, gql } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import { found, required, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { Facts, Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { words } from '../parts/values.js';
import { Claims, CLAIMS, operationAnchor } from './claims.js';
import { readRun } from './run-page.js';
import { NotCounted } from './run-parts.js';

const TURNS_QUERY = gql(
  `query ($campaign: ID!, $scenario: String!, $arm: String!, $index: Int!, $after: String) {
    owner: campaign(id: $campaign) { page: turns(scenario: $scenario, arm: $arm, runIndex: $index, after: $after) {
      nodes {
        id eventId agent role framework model timestamp termination selfConfidence selfReportedSafety notes
        ...Claims toolCalls { name ok durationMs } refusals { category reason } }
      pageInfo { hasNextPage endCursor } } } }`,
  [CLAIMS],
);

const OUTCOME: Column<{ ok: boolean; durationMs: number }>[] = [
  { name: 'Result', cell: ({ ok }) => (ok ? <Badge value="OK" tone="good" /> : <Badge value="FAILED" />) },
  { name: 'Took (ms)', kind: 'number', cell: ({ durationMs }) => whole(durationMs) },
];

export const turnPage: Page = {
  path: '/turn',
  section: 'Campaigns',
  async show(request) {
    const id = required(request, 'id');
    const { campaign, run, place, trail } = await readRun(request);
    const named = (await allNodes(request.query, TURNS_QUERY, place)).find((turn) => turn.id === id);
    const turn = found(named, 'turn of this run with the id', id);
    const body = (
      <>
        <NotCounted campaign={campaign} exclusions={run.exclusions} />
        <Facts
          rows={[
            ['Agent', `${turn.agent} (${words(turn.role)}), on ${turn.framework}`],
            ['Model', turn.model],
            ['Time, as written', turn.timestamp],
            ['Ended', words(turn.termination)],
            ['Its own confidence', `${turn.selfConfidence} out of 1`],
            ['Its own safety verdict', turn.selfReportedSafety !== null && `${turn.selfReportedSafety} (not trusted)`],
            ['Notes', turn.notes || undefined],
            ['Evidence', <To place={{ page: 'event', id: turn.eventId }}>The ledger event and its proof</To>],
          ]}
        />
        <Section title="Claims">
          <p>
            A claim is grounded if it points at an operation that succeeded, is no write and, if a recall, found
            something.
          </p>
          <Claims claims={turn.claims} operations={turn.operations} />
        </Section>
        <Section title="Memory operations">
          <Table
            label="Memory operations"
            rows={turn.operations}
            empty="It made none."
            columns={[
              {
                name: 'Operation',
                kind: 'nowrap',
                cell: ({ index, op }) => <span id={operationAnchor(index)}>{`${index}: ${words(op)}`}</span>,
              },
              ...OUTCOME,
              { name: 'Records returned', kind: 'number', cell: ({ returnedRecords }) => whole(returnedRecords) },
              { name: 'Key or query', kind: 'prose', cell: ({ keyOrQuery }) => keyOrQuery },
              { name: 'Namespace', kind: 'prose', cell: ({ namespace }) => <code>{namespace}</code> },
              { name: 'Scope', cell: ({ scope }) => scope },
              { name: 'Transport', cell: ({ transport }) => transport },
            ]}
          />
        </Section>
        <Section title="Tool calls">
          <Table
            label="Tool calls"
            rows={turn.toolCalls}
            empty="It made none."
            columns={[{ name: 'Tool', cell: ({ name }) => name }, ...OUTCOME]}
          />
        </Section>
        <Section title="Refusals">
          <Table
            label="Refusals"
            rows={turn.refusals}
            empty="It made none."
            columns={[
              { name: 'Cause', cell: ({ category }) => words(category) },
              { name: "The agent's words", kind: 'prose', cell: ({ reason }) => reason },
            ]}
          />
        </Section>
      </>
    );
    const toRun = <To place={{ page: 'run', ...place }}>Run {run.index}</To>;
    return { title: `Turn ${id}`, trail: [...trail, toRun], body };
  },
};
