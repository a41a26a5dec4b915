import type { VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { CheckTally } from '../trials/checks.js';
import { GateBadge } from './gate.js';
import { isAboutTrialsAlone } from './wording.js';

export const RELEASES_QUERY = gql(`query ($search: String, $first: Int, $after: String, $reverse: Boolean) {
  releases(order: NEWEST, imported: true, search: $search, first: $first, after: $after, reverse: $reverse) {
    nodes {
      id newestEvidenceAt gate { open blockers { message } } campaigns(first: 1) { nodes { id } }
      evaluations(first: 1) { nodes { id } } profile { isDefault } matrix { role } checks { value doubts { code } }
      substrateVerdict { value caveats { code } doubts { code } } nhiVerdict { value caveats { code } } }
    totalCount pageInfo { hasNextPage startCursor endCursor } } }`);

export type ListedRelease = ResultOf<typeof RELEASES_QUERY>['releases']['nodes'][number];

const verdict = ({ value, caveats, doubts = [] }: { value: string; caveats: unknown[]; doubts?: unknown[] }): VNode => (
  <>
    <Badge value={value} />
    {doubts.length > 0 && <span class="range">with {countOf(doubts.length, 'doubt')}</span>}
    {caveats.length > 0 && <span class="range faint">with {countOf(caveats.length, 'caveat')}</span>}
  </>
);

/** Published summaries are slow to check, and without a campaign they give no verdict. */
const hasVerdicts = (release: ListedRelease): boolean =>
  !isAboutTrialsAlone({
    ...release,
    campaigns: release.campaigns.nodes,
    evaluations: release.evaluations.nodes,
    published: [],
  });

const VERDICTS: Column<ListedRelease>[] = [
  { name: 'Substrate', cell: (row) => hasVerdicts(row) && verdict(row.substrateVerdict) },
  { name: 'NHI', cell: (row) => hasVerdicts(row) && verdict(row.nhiVerdict) },
];

const CHECKS: Column<ListedRelease> = {
  name: 'Checks',
  cell: ({ checks }) => checks.length > 0 && <CheckTally checks={checks} />,
};

function Why({ gate: { open, blockers } }: ListedRelease): VNode {
  return (
    <>
      <GateBadge open={open} /> {blockers[0]?.message}
      {blockers.length > 1 && <span class="faint"> And {blockers.length - 1} more.</span>}
    </>
  );
}

export function ReleaseTable({ releases }: { releases: ListedRelease[] }): VNode {
  return (
    <>
      <Table
        label="Releases"
        rows={releases}
        columns={[
          { name: 'Release', cell: ({ id }) => <Named page="release" id={id} /> },
          { name: 'Gate', kind: 'prose', cell: (release) => <Why {...release} /> },
          ...(releases.some(({ checks }) => checks.length > 0) ? [CHECKS] : []),
          ...(releases.some(hasVerdicts) ? VERDICTS : []),
          {
            name: 'Newest evidence',
            cell: ({ newestEvidenceAt: at }) => (at === null ? <None>none with a time</None> : <Time at={at} />),
          },
        ]}
      />
      {releases.some(hasVerdicts) && (
        <p class="faint">
          The substrate verdict says whether the substrate works, and with its doubts decides the gate. The NHI verdict
          says whether the memory changes how agents behave.
        </p>
      )}
    </>
  );
}
