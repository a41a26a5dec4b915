import { kebabCase } from 'es-toolkit';
import type { VNode } from 'preact';
import { whole } from '#lib/domain/events';
import { gql, type ResultOf } from '#lib/domain/graphql';
import type { Population, Share } from '#lib/domain/policy';
import { Cited } from '../frame/links.js';
import type { PageRequest } from '../frame/page.js';
import { Section } from '../parts/layout.js';
import { FROM_OLDEST, Listed, readList } from '../parts/lists.js';
import { Table, type Column } from '../parts/table.js';
import { None, percent, Time } from '../parts/values.js';

const SHARE = gql('fragment Share on Share { count of rate }');

const A_PAGE = 5;

const MEASUREMENTS_QUERY = gql(
  `query ($population: Population, $first: Int, $after: String, $reverse: Boolean) {
    page: measurements(population: $population, first: $first, after: $after, reverse: $reverse) {
    nodes {
      eventId population receivedAt submitter policy { name } corpus { size digest } conformance { passed failed }
      scores { detections { ...Share } compliantFlagged { ...Share } exactCalls { ...Share } }
      distribution { flagged { ...Share } } }
    totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [SHARE],
);

type MeasurementData = ResultOf<typeof MEASUREMENTS_QUERY>['page']['nodes'][number];
type Columns = Column<MeasurementData>[];

const shareColumn = (name: string, shareOf: (row: MeasurementData) => Share | null | undefined): Columns[number] => ({
  name,
  kind: 'nowrap',
  cell(row) {
    const share = shareOf(row);
    return share ? `${whole(share.count)} of ${whole(share.of)} (${percent(share.rate)})` : <None>not measurable</None>;
  },
});

const SCORES = [
  shareColumn('Labelled violations found', ({ scores }) => scores?.detections),
  shareColumn('Compliant calls flagged', ({ scores }) => scores?.compliantFlagged),
  shareColumn('Calls exactly right', ({ scores }) => scores?.exactCalls),
];

const POPULATIONS: Record<string, [title: string, figures: Columns]> = {
  CONFORMANCE: [
    'Conformance suites',
    [
      { name: 'Passed', kind: 'number', cell: ({ conformance }) => conformance?.passed },
      { name: 'Failed', kind: 'number', cell: ({ conformance }) => conformance?.failed },
    ],
  ],
  LABELLED_TRANSCRIPTS: ['Labelled transcripts', SCORES],
  GOVERNANCE: ['Governance scenarios', SCORES],
  ADVERSARIAL: ['Adversarial calls', SCORES],
  SHADOW_PILOT: [
    'Shadow pilots, which have no labels and so no accuracy',
    [shareColumn('Calls flagged', ({ distribution }) => distribution?.flagged)],
  ],
};

export async function measurements(request: PageRequest): Promise<VNode> {
  const measured = [];
  for (const [population, [title, figures]] of Object.entries(POPULATIONS)) {
    const anchor = kebabCase(population);
    const variables = { population: population as Uppercase<Population>, first: Math.min(A_PAGE, request.maxRows) };
    const list = await readList(
      request,
      { noun: 'measurement', sorts: FROM_OLDEST, anchor },
      async (place) => (await request.query(MEASUREMENTS_QUERY, { ...variables, ...place })).page,
    );
    measured.push({ title, figures, anchor, list });
  }
  if (measured.every(({ list }) => list.total === 0))
    return (
      <p class="none">
        None is recorded. <code>probative conformance</code> and <code>probative evaluate</code> measure a policy.
      </p>
    );
  return (
    <>
      <p>Each is as its submitter reported it. Populations are never summed. The event holds the detail.</p>
      {measured.map(({ title, figures, anchor, list }) => (
        <Section title={title} id={anchor}>
          <Listed list={list} empty="Not measured.">
            <Table<MeasurementData>
              label={title}
              rows={list.nodes}
              columns={[
                { name: 'Policy', cell: ({ policy }) => policy.name },
                ...figures,
                { name: 'Corpus', cell: ({ corpus }) => <code>{corpus.digest.slice(0, 8)}</code> },
                { name: 'Size', kind: 'number', cell: ({ corpus }) => whole(corpus.size) },
                {
                  name: 'Recorded',
                  cell: (row) => [
                    <Time at={row.receivedAt} />,
                    ` by ${row.submitter}`,
                    <Cited eventIds={[row.eventId]} />,
                  ],
                },
              ]}
            />
          </Listed>
        </Section>
      ))}
    </>
  );
}
