import { sum } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import type { Page } from '../frame/page.js';
import { Allowed } from '../parts/forms.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { FROM_NEWEST, Listed, readList, type List } from '../parts/lists.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { sourceOf, StreamName, unlessUnsigned } from './event-page.js';
import { LedgerExports } from './export-form.js';
import { Restores } from './losses.js';
import { Concerns, concernsOf, readOversight, SenderTable, WitnessTable } from './oversight.js';

const PROBLEMS = gql(`fragment Problems on LedgerEventConnection {
  nodes { id stream receivedAt source { file line } fault { path message } conflictsWith { id } }
  totalCount pageInfo { hasNextPage startCursor endCursor } }`);

const REJECTIONS = gql(
  `query ($first: Int, $after: String, $reverse: Boolean) {
    page: newestRejections(first: $first, after: $after, reverse: $reverse) { ...Problems } }`,
  [PROBLEMS],
);

const CONFLICTS = gql(
  `query ($first: Int, $after: String, $reverse: Boolean) {
    page: newestConflicts(first: $first, after: $after, reverse: $reverse) { ...Problems } }`,
  [PROBLEMS],
);

const LEDGER_QUERY = gql('{ ledger { origin lag { byShard } shards { shard size root } } }');
const SIGNED_QUERY = gql('{ checkpoints { note } signingKeys { verifierKey current } }');

type ProblemEvent = ResultOf<typeof PROBLEMS>['nodes'][number];

function ProblemList({
  title,
  list,
  detail,
}: {
  title: string;
  list: List<ProblemEvent>;
  detail: Column<ProblemEvent>;
}): VNode {
  return (
    <Section title={title}>
      <Listed list={list} empty="None.">
        <Table
          label={title}
          rows={list.nodes}
          columns={[
            {
              name: 'Received',
              cell: ({ id, receivedAt }) => (
                <To place={{ page: 'event', id }}>
                  <Time at={receivedAt} />
                </To>
              ),
            },
            detail,
            { name: 'Stream', cell: ({ stream }) => <StreamName stream={stream} /> },
            { name: 'Source', cell: ({ source }) => sourceOf(source) || <None>not given</None> },
          ]}
        />
      </Listed>
    </Section>
  );
}

function Exports(): VNode {
  return (
    <Allowed scope="export">
      <Section title="Exports">
        <p>
          A signed zip that <code>probative verify</code> checks offline. It withholds speech and rejected records
          unless you ask. A release, a campaign, an evaluation or a call is exported from its own page.
        </p>
        <LedgerExports />
      </Section>
    </Allowed>
  );
}

export const ledgerPage: Page = {
  path: '/ledger',
  section: 'Ledger',
  async show(request) {
    const { query } = request;
    const { ledger } = await query(LEDGER_QUERY);
    const problems = (noun: string, document: typeof REJECTIONS): Promise<List<ProblemEvent>> =>
      readList(
        request,
        { noun, sorts: FROM_NEWEST, anchor: `${noun}s` },
        async (place) => (await query(document, place)).page,
      );
    const [rejections, conflicts] = [await problems('rejection', REJECTIONS), await problems('conflict', CONFLICTS)];
    const { data: signed, why: unsigned } = await unlessUnsigned(query(SIGNED_QUERY));
    const oversight = await readOversight(request);
    const { origin, lag, shards } = ledger;
    const body = (
      <>
        <Concerns concerns={concernsOf(oversight)} none="All that has arrived is recorded, and no gap is known." />
        <Restores restores={oversight.ledger.restores} />
        <Facts
          rows={[
            ['Origin', <code>{origin}</code>],
            ['Recorded', countOf(sum(shards.map(({ size }) => size)), 'event')],
            [
              'Lag',
              lag ? `${countOf(sum(lag.byShard), 'event')} not yet in any answer` : <None>Kafka did not answer</None>,
            ],
          ]}
        />
        <WitnessTable {...oversight} />
        <SenderTable {...oversight} />
        {signed ? (
          <Exports />
        ) : (
          <Notice tone="warn" title="Nothing can be signed or exported." children={<p>{unsigned}</p>} />
        )}
        <Section title="Checkpoints">
          <Table
            label="Shards"
            rows={shards}
            empty="The ledger has no shard yet."
            compact
            columns={[
              { name: 'Shard', cell: ({ shard }) => shard },
              { name: 'Events', kind: 'number', cell: ({ size }) => whole(size) },
              { name: 'Lag', kind: 'number', cell: ({ shard }) => (lag ? whole(lag.byShard[shard] ?? 0) : <None />) },
              { name: 'Root', kind: 'prose', cell: ({ root }) => <code>{root}</code> },
            ]}
          />
          {signed && (
            <details>
              <summary>The signed checkpoints, and the keys that check them</summary>
              <pre>{signed.checkpoints.map(({ note }) => note).join('')}</pre>
              <Facts
                rows={signed.signingKeys.map(({ verifierKey, current }) => [
                  current ? 'Current key' : 'Earlier key',
                  <code>{verifierKey}</code>,
                ])}
              />
            </details>
          )}
        </Section>
        <ProblemList
          title="Rejections"
          list={rejections}
          detail={{
            name: 'Fault',
            kind: 'prose',
            cell: ({ fault }) =>
              fault ? [fault.path, fault.message].filter(Boolean).join(': ') : <None>withheld</None>,
          }}
        />
        <ProblemList
          title="Conflicts"
          list={conflicts}
          detail={{
            name: 'Conflicts with',
            kind: 'prose',
            cell: ({ conflictsWith }) => conflictsWith && <Named page="event" id={conflictsWith.id} />,
          }}
        />
      </>
    );
    return { title: 'Ledger', body };
  },
};
