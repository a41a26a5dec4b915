import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import {
  allNodes,
  ERASURES_QUERY,
  HOLDS_QUERY,
  PLACE_HOLD_MUTATION,
  RELEASE_HOLD_MUTATION,
  type HoldData,
} from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { nextPage, type Form, type Page } from '../frame/page.js';
import { StreamName } from '../ledger/event-page.js';
import { Badge } from '../parts/badge.js';
import { Field } from '../parts/forms.js';
import { NextPage, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { finalityOf, heldBy, NOT_FINAL } from '../text/privacy.js';

function Holds({ holds }: { holds: HoldData[] }): VNode {
  const release = ({ id }: HoldData): VNode => (
    <form method="post" action="/hold">
      <input type="hidden" name="release" value={id} />
      <button>Release</button>
    </form>
  );
  return (
    <Section title="Holds">
      <Table
        label="Holds that stand"
        rows={holds.filter(({ releasedAt }) => releasedAt === null)}
        empty="No hold stands."
        columns={[
          { name: 'On', kind: 'prose', cell: heldBy },
          { name: 'Placed', cell: ({ at, submitter }) => [<Time at={at} />, ` by ${submitter}`] },
          { name: 'Why', kind: 'prose', cell: ({ reason }) => reason },
          { name: 'Action', cell: release },
        ]}
      />
      <form class="fields" method="post" action="/hold" aria-label="Place a hold">
        <Field label="Hold this call" name="session" />
        <Field label="Or this subject's" name="subject" />
        <Field label="Or this actor's" name="actor" />
        <Field label="Reason, kept for ever" name="reason" required wide />
        <button>Place a hold</button>
      </form>
    </Section>
  );
}

export const privacyPage: Page = {
  path: '/privacy',
  section: 'Privacy',
  async show(request) {
    const { page } = await request.query(ERASURES_QUERY, { after: request.params.after });
    const body = (
      <>
        <Section title="Erase speech">
          <form class="fields" method="post" action="/erase/find" aria-label="Find what to erase">
            <Field label="Of this call" name="session" />
            <Field label="Or of this subject_ref" name="subject" />
            <button>Show what it would touch</button>
          </form>
        </Section>
        <Holds holds={await allNodes(request.query, HOLDS_QUERY, {})} />
        <Section title="Erasures">
          <Table
            label="Erasures"
            rows={page.nodes}
            empty="Nothing has been erased."
            columns={[
              {
                name: 'What',
                cell: ({ stream, event }) =>
                  event === null ? <StreamName stream={stream} /> : <Named page="event" id={event} />,
              },
              { name: 'When', cell: ({ at, submitter }) => [<Time at={at} />, ` by ${submitter}`] },
              {
                name: 'State',
                cell: (erasure) => (
                  <Badge value={finalityOf(erasure)} tone={erasure.final && !erasure.onceInClear ? 'plain' : 'warn'} />
                ),
              },
              { name: 'Why', kind: 'prose', cell: ({ reason }) => reason },
            ]}
          />
          <NextPage href={nextPage(request, page)} />
          {page.nodes.some(({ final }) => !final) && <p>Not final: {NOT_FINAL}</p>}
        </Section>
      </>
    );
    return { title: 'Privacy', body };
  },
};

export const holdForm: Form = {
  path: '/hold',
  scope: 'erase',
  refused: 'The hold was not changed',
  async submit(query, fields) {
    const given = (name: string): string | null => fields.get(name)?.trim() || null;
    const [id, sessions, reason] = [given('release'), compact([given('session')]), given('reason') ?? ''];
    if (id !== null) await query(RELEASE_HOLD_MUTATION, { id });
    else await query(PLACE_HOLD_MUTATION, { sessions, subject: given('subject'), actor: given('actor'), reason });
    return '/privacy';
  },
};
