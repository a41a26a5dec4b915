import type { VNode } from 'preact';
import { whole } from '#lib/domain/events';
import { FINDING_FACTS, FINDING_SYNC, gql, type ResultOf } from '#lib/domain/graphql';
import { To } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Tick } from '../parts/forms.js';
import { Table, type Column } from '../parts/table.js';
import { None, words } from '../parts/values.js';
import { IssueLink } from './issue-link.js';

/** A key that is bound to actors may not ask what the operator makes of a finding. */
export const LISTED_FINDINGS = gql(
  `query ($release: ID, $source: FindingSource, $severity: [FindingSeverity!], $class: [FindingClass!],
    $status: [FindingStatus!], $newestFirst: Boolean, $isBound: Boolean!, $first: Int, $after: String, $reverse: Boolean) {
    findings(release: $release, source: $source, severity: $severity, class: $class, status: $status,
      newestFirst: $newestFirst, first: $first, after: $after, reverse: $reverse) {
      nodes { ...FindingFacts sync @skip(if: $isBound) { ...Sync } }
      totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [FINDING_FACTS, FINDING_SYNC],
);

export type ListedFinding = ResultOf<typeof LISTED_FINDINGS>['findings']['nodes'][number];

/** The filter of the findings that are open or have regressed. */
export const NOT_RESOLVED = 'NOT_RESOLVED';

function Summary({ fingerprint, title, status, latest }: ListedFinding): VNode {
  return (
    <>
      <To place={{ page: 'finding', fingerprint }}>{title}</To>
      {status !== 'RESOLVED' && <div class="faint excerpt">{latest.message}</div>}
    </>
  );
}

const TICK: Column<ListedFinding> = {
  name: 'Triage',
  cell: ({ fingerprint, title }) => <Tick bare name="fingerprint" value={fingerprint} label={`Select: ${title}`} />,
};

export function FindingTable({ findings, ticks = false }: { findings: ListedFinding[]; ticks?: boolean }): VNode {
  return (
    <Table<ListedFinding>
      label="Findings"
      rows={findings}
      columns={[
        { name: 'Finding', kind: 'prose', cell: (finding) => <Summary {...finding} /> },
        { name: 'Severity', cell: ({ severity }) => <Badge value={severity} /> },
        { name: 'Status', cell: ({ status }) => <Badge value={status} /> },
        {
          name: 'Class and issue',
          cell: (finding) => [words(finding.class), finding.sync && <IssueLink sync={finding.sync} />],
        },
        { name: 'Seen', kind: 'number', cell: ({ occurrenceCount }) => whole(occurrenceCount) },
        {
          name: 'Last seen',
          cell: ({ latest }) => <span class="nowrap">{latest.at?.slice(0, 10) ?? <None>unknown</None>}</span>,
        },
        ...(ticks ? [TICK] : []),
      ]}
    />
  );
}
