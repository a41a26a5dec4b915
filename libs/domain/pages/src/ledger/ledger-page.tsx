import { sum } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, ProbativeError, whole } from '#lib/domain/events';
import { EXPORT_MUTATION, gql, type ResultOf } from '#lib/domain/graphql';
import { Named, To } from '../frame/links.js';
import { nextPage, oneOf, type Form, type Page } from '../frame/page.js';
import { Choice, Field, Tick } from '../parts/forms.js';
import { Facts, NextPage, Notice, Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { sourceOf, StreamName, unlessUnsigned } from './event-page.js';
import { Restores } from './losses.js';
import { Halted, OVERSIGHT_QUERY, SenderTable, WitnessTable } from './oversight.js';

const PROBLEM_EVENT = gql(`fragment ProblemEvent on LedgerEvent {
  id stream receivedAt source { file line } fault { path message } conflictsWith { id } }`);

const LEDGER_QUERY = gql(
  `query ($first: Int, $rejections: String, $conflicts: String) {
    ledger { origin lag { byShard } shards { shard size root } }
    rejections(first: $first, after: $rejections) { nodes { ...ProblemEvent } pageInfo { hasNextPage endCursor } }
    conflicts(first: $first, after: $conflicts) { nodes { ...ProblemEvent } pageInfo { hasNextPage endCursor } } }`,
  [PROBLEM_EVENT],
);

const SIGNED_QUERY = gql('{ checkpoints { note } signingKeys { verifierKey current } }');

type ProblemEvent = ResultOf<typeof PROBLEM_EVENT>;

interface Problems {
  title: string;
  events: ProblemEvent[];
  next: string | null;
  detail: Column<ProblemEvent>;
}

function ProblemList({ title, events, next, detail }: Problems): VNode {
  return (
    <Section title={title}>
      <Table
        label={title}
        rows={events}
        empty="None."
        columns={[
          {
            name: 'Received',
            cell: ({ id, receivedAt }) => (
              <To place={{ page: 'event', id }}>
                <Time at={receivedAt} />
              </To>
            ),
          },
          { name: 'Stream', cell: ({ stream }) => <StreamName stream={stream} /> },
          { name: 'Source', cell: ({ source }) => sourceOf(source) || <None>not given</None> },
          detail,
        ]}
      />
      <NextPage href={next} />
    </Section>
  );
}

const EXPORT_SCOPES = ['release', 'campaign', 'evaluation', 'session', 'all'] as const;

function ExportForm(): VNode {
  return (
    <Section title="Download an export">
      <p>
        A signed zip that <code>probative verify</code> checks offline. It needs the scope <code>export</code>, and
        unless it is redacted one that may hold speech also needs <code>text</code>.
      </p>
      <form class="fields" method="post" action="/export">
        <Choice label="Scope" name="scope" options={EXPORT_SCOPES} />
        <Field label="Id, unless the scope is all" name="id" />
        <Tick label="Redact speech" name="redact" />
        <button>Download</button>
      </form>
    </Section>
  );
}

export const exportForm: Form = {
  path: '/export',
  scope: 'export',
  async submit(query, fields) {
    const [scope, id] = [oneOf(EXPORT_SCOPES, fields.get('scope')) ?? 'release', fields.get('id') ?? ''];
    if (scope !== 'all' && id === '') throw new ProbativeError('BAD_INPUT', 'Give the id of what to export.');
    const { requestExport } = await query(EXPORT_MUTATION, {
      [scope]: scope === 'all' || id,
      redact: fields.has('redact'),
    });
    return requestExport.path;
  },
};

export const ledgerPage: Page = {
  path: '/ledger',
  section: 'Ledger',
  async show(request) {
    const { query, params } = request;
    const cursors = { rejections: params.rejections, conflicts: params.conflicts };
    const { ledger, rejections, conflicts } = await query(LEDGER_QUERY, cursors);
    const { data: signed, why: unsigned } = await unlessUnsigned(query(SIGNED_QUERY));
    const oversight = await query(OVERSIGHT_QUERY);
    const { origin, lag, shards } = ledger;
    const body = (
      <>
        <Halted {...oversight} />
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
          <ExportForm />
        ) : (
          <Notice tone="warn" title="Nothing can be signed or exported." children={<p>{unsigned}</p>} />
        )}
        <Section title="Checkpoints">
          <Table
            label="Shards"
            rows={shards}
            empty="The ledger has no shard yet."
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
          events={rejections.nodes}
          next={nextPage(request, rejections, 'rejections')}
          detail={{
            name: 'Fault',
            kind: 'prose',
            cell: ({ fault }) =>
              fault ? [fault.path, fault.message].filter(Boolean).join(': ') : <None>withheld</None>,
          }}
        />
        <ProblemList
          title="Conflicts"
          events={conflicts.nodes}
          next={nextPage(request, conflicts, 'conflicts')}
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
