import { uniq } from 'es-toolkit';
import { CAMPAIGN_BRIEF, gql } from '#lib/domain/graphql';
import { oneOf, type Page } from '../frame/page.js';
import { NothingStored } from '../import/import-page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice } from '../parts/forms.js';
import { FROM_NEWEST, Listed, readList } from '../parts/lists.js';
import { CampaignTable } from './campaign-table.js';
import { chosenRelease, NO_RELEASE, releaseChoice } from './release-choice.js';

export const CAMPAIGNS_QUERY = gql(
  `query ($release: ID, $withoutRelease: Boolean, $framework: String, $transport: String, $finished: Boolean,
    $passed: Boolean, $withdrawn: Boolean, $first: Int, $after: String, $reverse: Boolean) {
    campaigns(release: $release, withoutRelease: $withoutRelease, framework: $framework, transport: $transport,
      finished: $finished, passed: $passed, withdrawn: $withdrawn, order: NEWEST, first: $first, after: $after, reverse: $reverse) {
      nodes { ...CampaignBrief } totalCount pageInfo { hasNextPage startCursor endCursor } } }`,
  [CAMPAIGN_BRIEF],
);

const CELLS = gql('{ campaignCells { framework transport } }');

const RESULTS = {
  failed: { finished: true, passed: false },
  passed: { finished: true, passed: true },
  unfinished: { finished: false },
  withdrawn: { withdrawn: true },
};

const RESULT_NAMES = Object.keys(RESULTS) as (keyof typeof RESULTS)[];

export const campaignsPage: Page = {
  path: '/campaigns',
  section: 'Campaigns',
  async show(request) {
    const { query, params } = request;
    const { campaignCells: cells } = await query(CELLS);
    if (cells.length === 0) return { title: 'Campaigns', body: <NothingStored what="campaign" /> };
    const frameworks = uniq(cells.flatMap(({ framework }) => framework ?? []));
    const transports = uniq(cells.flatMap(({ transport }) => transport ?? [])).sort();
    const listed = await unlessRefused(async () => {
      const result = oneOf(RESULT_NAMES, params.result);
      const filter = {
        ...(params.release === NO_RELEASE ? { withoutRelease: true } : { release: await chosenRelease(request) }),
        framework: oneOf(frameworks, params.framework),
        transport: oneOf(transports, params.transport),
        ...(result && RESULTS[result]),
      };
      const list = await readList(
        request,
        { noun: 'campaign', sorts: FROM_NEWEST },
        async (place) => (await query(CAMPAIGNS_QUERY, { ...filter, ...place })).campaigns,
      );
      return (
        <Listed list={list} empty="No campaign matches this filter.">
          <CampaignTable campaigns={list.nodes} withRelease />
        </Listed>
      );
    });
    const body = (
      <>
        <Filters request={request}>
          {await releaseChoice(request, true)}
          <Choice label="Framework" name="framework" value={params.framework} options={frameworks} blank="Any" />
          <Choice label="Transport" name="transport" value={params.transport} options={transports} blank="Any" />
          <Choice label="Result" name="result" value={params.result} options={RESULT_NAMES} blank="Any" />
        </Filters>
        {listed}
      </>
    );
    return { title: 'Campaigns', body };
  },
};
