import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { allNodes, POLICIES_QUERY } from '#lib/domain/graphql';
import { ActorChoice, callChoices, chosenActor, UnknownVersion } from '../calls/call-choices.js';
import { UNNAMED_ACTOR } from '../calls/call-filter.js';
import { Cited, To } from '../frame/links.js';
import type { Page, PageRequest } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice, Field } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { measurements } from './measurements.js';
import { DAYS_QUERY, ViolationsOverTime } from './violations-over-time.js';

async function overTime(request: PageRequest): Promise<VNode> {
  const { months, actors: all, versions } = await callChoices(request);
  if (months.length === 0) return <NothingStored what="call" />;
  const actors = all.filter((actor) => actor !== UNNAMED_ACTOR);
  const { actor: given, control } = request.params;
  const [first, last, version] = ['from', 'to', 'version'].map((name) => request.params[name]?.trim() || undefined);
  const [from, to] = (first ?? last) ? [first, last] : [months.at(-1), months.at(-1)];
  const reported: string[] = [];
  const figures = await unlessRefused(async () => {
    const actor = chosenActor(actors, given);
    const days = await allNodes(request.query, DAYS_QUERY, { from, to, actor, policyVersion: version });
    reported.push(...days.flatMap((day) => day.policyVersion ?? []));
    return (
      <Section title="Violations in turns, over time">
        <p>
          This is no rate: one call can violate a control in many turns. For the share of calls that violated, and the
          list of them, see <To place={{ page: 'calls', from, to, actor, version, control }}>Calls</To>.
        </p>
        <ViolationsOverTime days={days} actor={actor} />
      </Section>
    );
  });
  return (
    <>
      <Filters request={request} kept={{ control }}>
        <Field label="From (UTC day, month)" name="from" value={from} short />
        <Field label="To, included" name="to" value={to} short />
        <ActorChoice actors={actors} value={given} />
        <Choice
          label="Version"
          name="version"
          value={version}
          options={uniq([...versions, ...reported]).sort()}
          blank="Any"
        />
      </Filters>
      <UnknownVersion version={version} known={versions} />
      {figures}
    </>
  );
}

export const policyPage: Page = {
  path: '/policy',
  section: 'Policy',
  async show(request) {
    const policies = await allNodes(request.query, POLICIES_QUERY, {});
    const body = (
      <>
        {await overTime(request)}
        <Section title="Measurements">{await measurements(request)}</Section>
        <Section title="Registered policies">
          <Table
            label="Registered policies, newest first"
            rows={policies.toSorted((a, b) => Date.parse(b.registeredAt) - Date.parse(a.registeredAt))}
            empty="None is registered."
            columns={[
              { name: 'Version', cell: ({ name, eventId }) => [name, <Cited eventIds={[eventId]} />] },
              { name: 'Registered', cell: ({ registeredAt }) => <Time at={registeredAt} /> },
              { name: 'Digest', kind: 'prose', cell: ({ digest }) => <code>{digest}</code> },
            ]}
          />
        </Section>
      </>
    );
    return { title: 'Policy', body };
  },
};
