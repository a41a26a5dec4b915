import { uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { ProbativeError } from '#lib/domain/events';
import { allNodes, gql } from '#lib/domain/graphql';
import { CONTROLS } from '#lib/domain/policy';
import { withQuery } from '../frame/links.js';
import { oneOf, type Page, type PageRequest } from '../frame/page.js';
import { Choice, Field } from '../parts/forms.js';
import { Notice, Section } from '../parts/layout.js';
import { policyNames } from '../policy/policy-names.js';
import { NO_ACTOR } from '../text/calls.js';
import { CALL_LIST_NAMES, CALL_LISTS, callParamsOf, UNNAMED_ACTOR, type CallParams } from './call-filter.js';
import { callList } from './call-list.js';
import { RatesMeaning, RatesView } from './rates-view.js';
import { readRates } from './read-rates.js';

const GROUPS = gql(`query ($period: RatePeriod, $byActor: Boolean, $after: String) {
  page: callRates(period: $period, byActor: $byActor, after: $after) {
    nodes { period actor controls { control } } pageInfo { hasNextPage endCursor } } }`);

const LINKED_MONTHS = 12;

export function NoCalls(): VNode {
  return (
    <Notice title="No session is stored yet.">
      <p>
        Import finished calls, or another system's events, with <code>probative import FOLDER</code>. Send live turns to{' '}
        <code>POST /v1/decisions</code>. <code>probative serve --demo</code> loads synthetic calls.
      </p>
    </Notice>
  );
}

/** What the filters offer: all that any stored call has. */
async function choicesOf({
  query,
}: PageRequest): Promise<Record<'months' | 'actors' | 'controls' | 'versions', string[]>> {
  const months = await allNodes(query, GROUPS, { period: 'MONTH' as const });
  return {
    months: months.flatMap(({ period }) => period ?? []),
    actors: (await allNodes(query, GROUPS, { byActor: true })).map(({ actor }) => actor ?? UNNAMED_ACTOR),
    controls: uniq([...CONTROLS, ...months.flatMap(({ controls }) => controls.map(({ control }) => control))]),
    versions: await policyNames(query),
  };
}

/** A bad filter is shown beside its form, which keeps what was typed. */
async function unlessRefused(draw: () => Promise<VNode>): Promise<{ view: VNode; isRefused: boolean }> {
  try {
    return { view: await draw(), isRefused: false };
  } catch (error) {
    if (!(error instanceof ProbativeError && error.code === 'BAD_INPUT')) throw error;
    const view = (
      <Notice tone="bad" title="This filter cannot be used.">
        <p>{error.message}</p>
      </Notice>
    );
    return { view, isRefused: true };
  }
}

function Months({ months, params }: { months: string[]; params: CallParams }): VNode {
  const periods = [
    ...months
      .slice(-LINKED_MONTHS)
      .reverse()
      .map((month) => ({ name: month, from: month, to: month })),
    { name: 'All months', from: months[0], to: months.at(-1) },
  ];
  return (
    <nav class="legend pager" aria-label="Months">
      {periods.map(({ name, ...period }) => (
        <a href={withQuery('/calls', { ...params, ...period })}>{name}</a>
      ))}
    </nav>
  );
}

const kept = (params: CallParams): VNode[] =>
  Object.entries(params).flatMap(([name, value]) => (value ? <input type="hidden" name={name} value={value} /> : []));

function periodName({ from, to }: CallParams): string {
  if (from === to) return `in ${from ?? ''}`;
  return [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
}

export const callsPage: Page = {
  path: '/calls',
  section: 'Calls',
  async show(request) {
    const { months, actors, controls, versions } = await choicesOf(request);
    if (months.length === 0) return { title: 'Calls', body: <NoCalls /> };
    const given = callParamsOf(request.params);
    const [first, last] = [given.from?.trim() || undefined, given.to?.trim() || undefined];
    const [from, to] = (first ?? last) ? [first, last] : [months.at(-1), months.at(-1)];
    const params = { ...given, from, to };
    const { actor, show, control, version } = params;

    const rates = await unlessRefused(async () => {
      if (actor !== undefined && !actors.includes(actor))
        throw new ProbativeError('BAD_INPUT', `No call has the actor "${actor}".`);
      const groups = await readRates(request.query, params);
      return (
        <Section title={`Rates ${periodName(params)}`}>
          <RatesView {...groups} from={from} to={to} />
          <RatesMeaning />
          <p class="pager">
            <a href={withQuery('/rates.csv', { from, to, actor })}>Download the rates as CSV</a>
          </p>
        </Section>
      );
    });
    const list =
      !rates.isRefused &&
      (await unlessRefused(() => callList(request, { ...params, control: oneOf(controls, control) })));
    const body = (
      <>
        <form class="fields" action="/calls">
          <Field label="From (UTC month or day)" name="from" value={from} />
          <Field label="To, included" name="to" value={to} />
          <Choice
            label="Actor"
            name="actor"
            value={actor}
            options={actors}
            blank="All actors"
            nameOf={(id) => (id === UNNAMED_ACTOR ? `(${NO_ACTOR})` : id)}
          />
          {kept({ show, control, version })}
          <button>Show</button>
        </form>
        <Months months={months} params={params} />
        {rates.view}
        {list && (
          <Section title={`Calls ${periodName(params)}`} id="calls">
            <form class="fields" action="/calls#calls">
              {kept({ from, to, actor })}
              <Choice
                label="Which calls"
                name="show"
                value={show}
                options={CALL_LIST_NAMES}
                blank="All but the rejected and withdrawn"
                nameOf={(name) => Object.entries(CALL_LISTS).find(([known]) => known === name)?.[1].label ?? name}
              />
              <Choice
                label="With a violation of"
                name="control"
                value={control}
                options={controls}
                blank="Any, or none"
              />
              <Choice label="Policy version" name="version" value={version} options={versions} blank="Any" />
              <button>Filter</button>
            </form>
            {list.view}
          </Section>
        )}
      </>
    );
    return { title: 'Calls', body };
  },
};
