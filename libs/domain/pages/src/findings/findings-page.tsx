import type { VNode } from 'preact';
import { countOf, whole } from '#lib/domain/events';
import { FINDING_CLASSES, FINDING_SEVERITIES, FINDING_SOURCES, FINDING_STATUSES } from '#lib/domain/findings';
import { allNodes, FINDINGS_QUERY, FUNNEL_QUERY, gql, type FindingData, type FunnelData } from '#lib/domain/graphql';
import { To, withQuery } from '../frame/links.js';
import { nextPage, oneOf, type Page } from '../frame/page.js';
import { Badge } from '../parts/badge.js';
import { Choice } from '../parts/forms.js';
import { NextPage } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, words } from '../parts/values.js';
import { IssueLink } from './issue-link.js';
import { TriageFields } from './triage-form.js';

type Filter = Partial<Record<'release' | 'source' | 'severity' | 'class' | 'status', string>>;

const RELEASE_IDS = gql(`query ($after: String) {
  page: releases(after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }`);

function Counts({ funnel, filter }: { funnel: FunnelData; filter: Filter }): VNode {
  const groups = {
    status: funnel.byStatus.map(({ status, count }) => ({ value: status, count })),
    severity: funnel.bySeverity.map(({ severity, count }) => ({ value: severity, count })),
    class: funnel.byClass.map((row) => ({ value: row.class, count: row.count })),
  };
  return (
    <p>
      {countOf(funnel.findings, 'finding')} from {countOf(funnel.occurrences, 'occurrence')}.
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

function Summary({ finding: { fingerprint, title, status, latest } }: { finding: FindingData }): VNode {
  return (
    <>
      <To place={{ page: 'finding', fingerprint }}>{title}</To>
      {status !== 'RESOLVED' && <div class="faint excerpt">{latest.message}</div>}
    </>
  );
}

export const findingsPage: Page = {
  path: '/findings',
  section: 'Findings',
  async show(request) {
    const { query, params } = request;
    const filter = {
      release: params.release,
      source: oneOf(FINDING_SOURCES, params.source),
      severity: oneOf(FINDING_SEVERITIES, params.severity),
      class: oneOf(FINDING_CLASSES, params.class),
      status: oneOf(FINDING_STATUSES, params.status),
    };
    const { severity, class: given, status } = filter;
    const variables = {
      ...filter,
      severity: severity && [severity],
      class: given && [given],
      status: status && [status],
    };
    const releases = (await allNodes(query, RELEASE_IDS, {})).map(({ id }) => id);
    const { page } = await query(FINDINGS_QUERY, { ...variables, after: params.after });
    const { findingFunnel: funnel } = await query(FUNNEL_QUERY, variables);
    const findings = page.nodes;
    const filtered = Object.values(filter).some(Boolean);
    const body = (
      <>
        <form class="fields" action="/findings">
          <Choice label="Release" name="release" value={filter.release} options={releases} blank="Any" />
          <Choice label="From" name="source" value={filter.source} options={FINDING_SOURCES} blank="Any" />
          <Choice label="Severity" name="severity" value={filter.severity} options={FINDING_SEVERITIES} blank="Any" />
          <Choice label="Status" name="status" value={filter.status} options={FINDING_STATUSES} blank="Any" />
          <Choice label="Class" name="class" value={filter.class} options={FINDING_CLASSES} blank="Any" />
          <button>Filter</button>
        </form>
        {funnel.findings > 0 && <Counts funnel={funnel} filter={filter} />}
        <form method="post" action="/triage">
          <input type="hidden" name="list" value={withQuery('', filter)} />
          <Table
            label="Findings"
            rows={findings}
            empty={filtered ? 'No finding matches this filter.' : 'No stored evidence shows a problem.'}
            columns={[
              { name: 'Finding', kind: 'prose', cell: (finding) => <Summary finding={finding} /> },
              { name: 'Severity', cell: ({ severity }) => <Badge value={severity} /> },
              { name: 'Status', cell: ({ status }) => <Badge value={status} /> },
              {
                name: 'Class and issue',
                kind: 'nowrap',
                cell: (finding) => [words(finding.class), <IssueLink sync={finding.sync} />],
              },
              { name: 'Seen', kind: 'number', cell: ({ occurrenceCount }) => whole(occurrenceCount) },
              {
                name: 'Last seen',
                kind: 'nowrap',
                cell: ({ latest }) => latest.at?.slice(0, 10) ?? <None>unknown</None>,
              },
              {
                name: 'Triage',
                cell: ({ fingerprint, title }) => (
                  <input type="checkbox" name="fingerprint" value={fingerprint} aria-label={`Select: ${title}`} />
                ),
              },
            ]}
          />
          <NextPage href={nextPage(request, page)} />
          {findings.length > 0 && <TriageFields action="Triage the ticked" findings={findings} />}
        </form>
      </>
    );
    return { title: 'Findings', body };
  },
};
