import { countOf } from '#lib/domain/events';
import { CAMPAIGN_QUERY, FIGURES_WITH_EXCLUDED_QUERY, RELEASE_QUERY } from '#lib/domain/graphql';
import { Named, To, withQuery } from '../frame/links.js';
import { found, required, type Page } from '../frame/page.js';
import { EVALUATIONS_QUERY, LATEST_CELLS_QUERY } from '../trials/data.js';
import { CampaignView } from './campaign-view.js';
import { CAMPAIGNS_QUERY } from './campaigns-page.js';
import { ReleaseView } from './release-view.js';

const home = <a href="/releases">Releases</a>;

const LISTED_IN_A_RELEASE = 10;

export const releasePage: Page = {
  path: '/release',
  section: 'Releases',
  async show(request) {
    const { query, now } = request;
    const given = required(request, 'id');
    const answer = found((await query(RELEASE_QUERY, { id: given })).release, 'release', given);
    const { id } = answer;
    const first = Math.min(LISTED_IN_A_RELEASE, request.maxRows);
    const { campaigns } = await query(CAMPAIGNS_QUERY, { release: id, first });
    const { evaluations } = await query(EVALUATIONS_QUERY, { release: id, first });
    const trials = {
      cells: (await query(LATEST_CELLS_QUERY, { id })).release?.trialCells ?? [],
      evaluations: evaluations.nodes,
      hasMore: evaluations.pageInfo.hasNextPage,
    };
    const all = <To place={{ page: 'campaigns', release: id }}>{countOf(campaigns.totalCount ?? 0, 'campaign')}</To>;
    const listed = campaigns.pageInfo.hasNextPage
      ? [`The newest ${first} of its `, all, '.']
      : ['Its ', all, ', newest first.'];
    const body = (
      <ReleaseView release={{ ...answer, asOf: now, campaigns: campaigns.nodes }} trials={trials} listed={listed} />
    );
    return { title: `Release ${id}`, trail: [home], body };
  },
};

export const campaignPage: Page = {
  path: '/campaign',
  section: 'Campaigns',
  async show(request) {
    const { query, params, path, now } = request;
    const id = required(request, 'id');
    const answer = await query(CAMPAIGN_QUERY, { id });
    const campaign = { ...found(answer.campaign, 'campaign', id), asOf: now };
    const withExcluded =
      params.excluded === 'true' ? (await query(FIGURES_WITH_EXCLUDED_QUERY, { id })).campaign : null;
    const otherFigures = `${withQuery(path, { id, excluded: withExcluded ? null : 'true' })}#figures`;
    return {
      title: `Campaign ${id}`,
      trail: [
        <a href="/campaigns">Campaigns</a>,
        campaign.release && <Named page="release" id={campaign.release.id} />,
      ],
      body: <CampaignView campaign={campaign} withExcluded={withExcluded} otherFigures={otherFigures} />,
    };
  },
};
