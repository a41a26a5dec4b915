import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import { withQuery } from '../frame/links.js';
import { oneOf, type Page, type PageRequest } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice, Field } from '../parts/forms.js';
import { Notice, Section } from '../parts/layout.js';
import { percent } from '../parts/values.js';
import { ActorChoice, callChoices, chosenActor, UnknownVersion, type CallChoices } from './call-choices.js';
import { CALL_LIST_NAMES, CALL_LISTS, callParamsOf, type CallParams } from './call-filter.js';
import { callList } from './call-list.js';
import { RatesMeaning, RatesView } from './rates-view.js';
import { readRates, type RateGroups } from './read-rates.js';

const LINKED_MONTHS = 12;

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

function periodName({ from, to }: CallParams): string {
  if (from === to) return `in ${from ?? ''}`;
  return [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
}

function Conclusion({ total, byActor, params }: RateGroups & { params: CallParams }): VNode | null {
  const [rates] = [...total, ...byActor];
  if (!rates) return null;
  const { violatedAsReviewed: violated, judged, rateAsReviewed: rate, notFullyRead, rejected } = rates;
  if (rate === null) {
    const title = `None of ${countOf(notFullyRead + rejected, 'call')} could be judged.`;
    return notFullyRead + rejected > 0 ? <Notice tone="warn" title={title} /> : null;
  }
  const title = `${whole(violated)} of ${countOf(judged, 'judged call')} violated a control, as reviewed (${percent(rate)}).`;
  const list = withQuery('/calls', { ...params, show: 'violated-as-reviewed', control: null, version: null });
  return (
    <Notice tone={violated > 0 ? 'bad' : notFullyRead + rejected > 0 ? 'warn' : 'good'} title={title}>
      {notFullyRead + rejected > 0 && <p>{whole(notFullyRead + rejected)} more could not be judged.</p>}
      {violated > 0 && (
        <p class="actions">
          <a href={`${list}#calls`}>List the calls that violated</a>
        </p>
      )}
    </Notice>
  );
}

async function ratesAndCalls(request: PageRequest, given: CallParams, choices: CallChoices): Promise<VNode> {
  const params = { ...given, actor: chosenActor(choices.actors, given.actor) };
  const { from, to, actor, show, control, version } = params;
  const groups = await readRates(request.query, params);
  const list = await unlessRefused(() =>
    callList(request, { ...params, control: oneOf(choices.controls, control), version: version?.trim() }),
  );
  const nameOf = (name: string): string =>
    Object.entries(CALL_LISTS).find(([known]) => known === name)?.[1].label ?? name;
  return (
    <>
      <Conclusion {...groups} params={params} />
      <Section title={`Rates ${periodName(params)}`} id="rates">
        <RatesView {...groups} from={from} to={to} />
        <RatesMeaning />
        <p class="actions">
          <a href={withQuery('/rates.csv', { from, to, actor })}>Download the rates as CSV</a>
        </p>
      </Section>
      <Section title={`Calls ${periodName(params)}`} id="calls">
        <Filters request={request} kept={{ from, to, actor }} anchor="calls">
          <Choice
            label="Which calls"
            name="show"
            value={show}
            options={CALL_LIST_NAMES}
            blank="All but the rejected and withdrawn"
            nameOf={nameOf}
          />
          <Choice
            label="With a violation of"
            name="control"
            value={control}
            options={choices.controls}
            blank="Any, or none"
          />
          {choices.versions.length > 0 && (
            <Choice label="Policy version" name="version" value={version} options={choices.versions} blank="Any" />
          )}
        </Filters>
        <UnknownVersion version={version} known={choices.versions} />
        {list}
      </Section>
    </>
  );
}

export const callsPage: Page = {
  path: '/calls',
  section: 'Calls',
  async show(request) {
    const choices = await callChoices(request);
    const { months, actors } = choices;
    if (months.length === 0) return { title: 'Calls', body: <NothingStored what="call" /> };
    const given = callParamsOf(request.params);
    const own = request.visit.viewer.actors;
    const [first, last] = [given.from?.trim() || undefined, given.to?.trim() || undefined];
    const [from, to] = (first ?? last) ? [first, last] : [months.at(-1), months.at(-1)];
    const params = { ...given, from, to, actor: given.actor ?? own?.[0] };
    const { actor, show, control, version } = params;
    const body = (
      <>
        <Filters request={request} kept={{ show, control, version }} button="Show">
          <Field label="From (UTC day, month)" name="from" value={from} short />
          <Field label="To, included" name="to" value={to} short />
          <ActorChoice actors={actors} value={actor} needsOne={own !== undefined} />
        </Filters>
        <Months months={months} params={params} />
        {await unlessRefused(() => ratesAndCalls(request, params, choices))}
      </>
    );
    return { title: 'Calls', body };
  },
};
