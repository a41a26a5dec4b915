import { pick } from 'es-toolkit';
import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import {
  FINDING_CLASSES,
  FINDING_SEVERITIES,
  FINDING_SOURCES,
  FINDING_STATUSES,
  type FindingStatus,
} from '#lib/domain/findings';
import { FUNNEL_QUERY, type FunnelData } from '#lib/domain/graphql';
import { withQuery } from '../frame/links.js';
import { oneOf, type Page, type PageRequest } from '../frame/page.js';
import { may } from '../frame/visit.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice, PostForm } from '../parts/forms.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { words } from '../parts/values.js';
import { chosenRelease, releaseChoice } from '../verdicts/release-choice.js';
import { FindingTable, LISTED_FINDINGS, NOT_RESOLVED } from './finding-table.js';
import { TriageFields, triageForm } from './triage-form.js';

const FILTERS = ['release', 'source', 'severity', 'class', 'status'] as const;
type Filter = Partial<Record<(typeof FILTERS)[number], string>>;

const STATUSES = [NOT_RESOLVED, ...FINDING_STATUSES] as const;
const SORTS = { ...FROM_NEWEST, gravest: { label: 'unresolved and gravest first', reverse: false } };

const statusesOf = (status: (typeof STATUSES)[number]): FindingStatus[] =>
  status === NOT_RESOLVED ? ['OPEN', 'REGRESSED'] : [status];

function Counts({ funnel, filter }: { funnel: FunnelData; filter: Filter }): VNode {
  const groups = {
    status: funnel.byStatus.map(({ status, count }) => ({ value: status, count })),
    severity: funnel.bySeverity.map(({ severity, count }) => ({ value: severity, count })),
    class: funnel.byClass.map((row) => ({ value: row.class, count: row.count })),
  };
  return (
    <p class="faint">
      {countOf(funnel.occurrences, 'occurrence')} in all.
      {Object.entries(groups).map(([name, counts]) => (
        <>
          {' '}
          By {name}:{' '}
          {counts
            .filter(({ count }) => count > 0)
            .map(({ value, count }, i) => (
              <>
                {i > 0 && ', '}
                <a href={withQuery('/findings', { ...filter, [name]: value })}>{`${whole(count)} ${words(value)}`}</a>
              </>
            ))}
          .
        </>
      ))}
    </p>
  );
}

/** "Open" is also what people call a finding that came back, so its list says that it leaves those out. */
function Regressed({ funnel, filter }: { funnel: FunnelData; filter: Filter }): VNode | null {
  if (funnel.findings === 0) return null;
  return (
    <p>
      <strong>{whole(funnel.findings)} more came back after a resolve.</strong>{' '}
      <a href={withQuery('/findings', { ...filter, status: NOT_RESOLVED })}>List all that are not resolved</a>
    </p>
  );
}

async function findingList(request: PageRequest): Promise<VNode> {
  const { query, params, visit } = request;
  const [severity, given, status] = [
    oneOf(FINDING_SEVERITIES, params.severity),
    oneOf(FINDING_CLASSES, params.class),
    oneOf(STATUSES, params.status),
  ];
  const variables = {
    release: await chosenRelease(request),
    source: oneOf(FINDING_SOURCES, params.source),
    severity: severity && [severity],
    class: given && [given],
    status: status && statusesOf(status),
  };
  const isBound = visit.viewer.actors !== undefined;
  const list = await readList(
    request,
    { noun: 'finding', sorts: SORTS },
    async (place, sort) =>
      (await query(LISTED_FINDINGS, { ...variables, ...place, isBound, newestFirst: sort !== 'gravest' })).findings,
  );
  const filter = pick(params, FILTERS);
  const regressed =
    status === 'OPEN' && (await query(FUNNEL_QUERY, { ...variables, status: ['REGRESSED'] })).findingFunnel;
  const { findingFunnel: funnel } = await query(FUNNEL_QUERY, variables);
  const isFiltered = Object.keys(filter).length > 0;
  return (
    <>
      {regressed && <Regressed funnel={regressed} filter={filter} />}
      <Listed
        list={list}
        empty={
          isFiltered
            ? 'No finding matches this filter.'
            : 'No finding has been raised. Failed trials raise one only through the checks of a release.'
        }
      >
        <Counts funnel={funnel} filter={filter} />
        {may(visit, triageForm.scope) ? (
          <PostForm action={triageForm} name="Triage the ticked" plain>
            <FindingTable findings={list.nodes} ticks />
            <TriageFields action="Triage the ticked" findings={list.nodes} />
          </PostForm>
        ) : (
          <FindingTable findings={list.nodes} />
        )}
      </Listed>
    </>
  );
}

export const findingsPage: Page = {
  path: '/findings',
  section: 'Findings',
  async show(request) {
    const { params, visit } = request;
    const body = (
      <>
        <Filters request={request}>
          <Choice label="Status" name="status" value={params.status} options={STATUSES} blank="Any" nameOf={words} />
          <Choice
            label="Severity"
            name="severity"
            value={params.severity}
            options={FINDING_SEVERITIES}
            blank="Any"
            nameOf={words}
          />
          {!visit.viewer.actors && [
            await releaseChoice(request),
            <Choice
              label="From"
              name="source"
              value={params.source}
              options={FINDING_SOURCES}
              blank="Any"
              nameOf={words}
            />,
          ]}
          <Choice
            label="Class"
            name="class"
            value={params.class}
            options={FINDING_CLASSES}
            blank="Any"
            nameOf={words}
          />
        </Filters>
        {await unlessRefused(() => findingList(request))}
      </>
    );
    return { title: 'Findings', body };
  },
};
