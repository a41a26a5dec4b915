import { uniq } from 'es-toolkit';
import { allNodes, POLICIES_QUERY } from '#lib/domain/graphql';
import { NoCalls } from '../calls/calls-page.js';
import { Cited, To } from '../frame/links.js';
import type { Page } from '../frame/page.js';
import { Choice, Field } from '../parts/forms.js';
import { Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { Time } from '../parts/values.js';
import { Measurements, MEASUREMENTS_QUERY } from './measurements.js';
import { DAYS_QUERY, ViolationsOverTime } from './violations-over-time.js';

export const policyPage: Page = {
  path: '/policy',
  section: 'Policy',
  async show(request) {
    const { query } = request;
    const { from, to, actor, version, control } = request.params;
    const days = await allNodes(query, DAYS_QUERY, { from, to, actor, policyVersion: version });
    const policies = await allNodes(query, POLICIES_QUERY, {});
    const measurements = await allNodes(query, MEASUREMENTS_QUERY, {});

    const versions = uniq([...policies.map(({ name }) => name), ...days.flatMap((day) => day.policyVersion ?? [])]);
    const isEmpty = days.length === 0 && ![from, to, actor, version].some(Boolean);
    const calls = (
      <>
        <form class="fields" action="/policy">
          <Field label="From (UTC)" name="from" type="date" value={from} />
          <Field label="To" name="to" type="date" value={to} />
          <Field label="Actor" name="actor" value={actor} />
          <Choice label="Version" name="version" value={version} options={versions.sort()} blank="Any" />
          {control !== undefined && <input type="hidden" name="control" value={control} />}
          <button>Filter</button>
        </form>
        <Section title="Violations in turns, over time">
          <p>
            This is no rate: one call can violate a control in many turns. For the share of calls that violated, and the
            list of them, see <To place={{ page: 'calls', from, to, actor, version, control }}>Calls</To>.
          </p>
          <ViolationsOverTime days={days} />
        </Section>
      </>
    );
    const body = (
      <>
        {isEmpty ? <NoCalls /> : calls}
        <Section title="Measurements">
          <Measurements measurements={measurements} />
        </Section>
        <Section title="Registered policies">
          <Table
            label="Registered policies"
            rows={policies}
            empty="None is registered."
            columns={[
              { name: 'Version', kind: 'nowrap', cell: ({ name, eventId }) => [name, <Cited eventIds={[eventId]} />] },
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
