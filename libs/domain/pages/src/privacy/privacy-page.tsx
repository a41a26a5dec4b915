import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import {
  ERASURES_QUERY,
  HOLDS_QUERY,
  PLACE_HOLD_MUTATION,
  RELEASE_HOLD_MUTATION,
  type HoldData,
} from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import type { Form, Page } from '../frame/page.js';
import { may, useVisit } from '../frame/visit.js';
import { StreamName } from '../ledger/event-page.js';
import { Badge } from '../parts/badge.js';
import { Allowed, Field, PostForm } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { FROM_NEWEST, FROM_OLDEST, Listed, readList, type List } from '../parts/lists.js';
import { Table, type Column } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { finalityOf, heldBy, NOT_FINAL } from '../text/privacy.js';
import { findToEraseForm } from './erase-page.js';

const RELEASE: Column<HoldData> = {
  name: 'Action',
  cell: ({ id }) => (
    <PostForm action={holdForm} name={`Release hold ${id}`} hidden={{ release: id }} plain>
      <button>Release</button>
    </PostForm>
  ),
};

function Holds({ holds }: { holds: List<HoldData> }): VNode {
  const mayRelease = may(useVisit(), holdForm.scope);
  return (
    <Section title="Holds">
      <Listed list={holds} empty="No hold stands.">
        <Table<HoldData>
          label="Holds that stand"
          rows={holds.nodes}
          columns={[
            { name: 'On', kind: 'prose', cell: heldBy },
            { name: 'Placed', cell: ({ at, submitter }) => [<Time at={at} />, ` by ${submitter}`] },
            { name: 'Why', kind: 'prose', cell: ({ reason }) => reason },
            ...(mayRelease ? [RELEASE] : []),
          ]}
        />
      </Listed>
      <PostForm action={holdForm} name="Place a hold">
        <Field label="Hold this call" name="session" />
        <Field label="Or this subject's" name="subject" />
        <Field label="Or this actor's" name="actor" />
        <Field label="Reason, kept for ever" name="reason" required wide />
        <button>Place a hold</button>
      </PostForm>
    </Section>
  );
}

export const privacyPage: Page = {
  path: '/privacy',
  section: 'Privacy',
  async show(request) {
    const { query } = request;
    const holds = await readList(
      request,
      { noun: 'standing hold', sorts: FROM_OLDEST, anchor: 'holds' },
      async (place) => (await query(HOLDS_QUERY, { standing: true, ...place })).page,
    );
    const erasures = await readList(
      request,
      { noun: 'erasure', sorts: FROM_NEWEST, anchor: 'erasures' },
      async (place) => (await query(ERASURES_QUERY, place)).page,
    );
    const body = (
      <>
        <Allowed scope={findToEraseForm.scope}>
          <Section title="Erase speech">
            <PostForm action={findToEraseForm} name="Find what to erase">
              <Field label="Of this call" name="session" />
              <Field label="Or of this subject_ref" name="subject" />
              <button>Show what it would touch</button>
            </PostForm>
          </Section>
        </Allowed>
        <Holds holds={holds} />
        <Section title="Erasures">
          <Listed list={erasures} empty="Nothing has been erased.">
            <Table
              label="Erasures"
              rows={erasures.nodes}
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
                    <Badge
                      value={finalityOf(erasure)}
                      tone={erasure.final && !erasure.onceInClear ? 'plain' : 'warn'}
                    />
                  ),
                },
                { name: 'Why', kind: 'prose', cell: ({ reason }) => reason },
              ]}
            />
          </Listed>
          {erasures.nodes.some(({ final }) => !final) && <p>Not final: {NOT_FINAL}</p>}
        </Section>
      </>
    );
    return { title: 'Privacy', body };
  },
};

export const holdForm: Form = {
  path: '/hold',
  scope: 'erase',
  async submit(query, fields) {
    const given = (name: string): string | null => fields.get(name)?.trim() || null;
    const [id, sessions, reason] = [given('release'), compact([given('session')]), given('reason') ?? ''];
    if (id !== null) await query(RELEASE_HOLD_MUTATION, { id });
    else await query(PLACE_HOLD_MUTATION, { sessions, subject: given('subject'), actor: given('actor'), reason });
    return { done: id === null ? 'The hold is placed.' : 'The hold is released.' };
  },
};
