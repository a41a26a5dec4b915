import { uniq } from 'es-toolkit';
import { gql } from '#lib/domain/graphql';
import { found, oneOf, required, type Page } from '../frame/page.js';
import { Filters, unlessRefused } from '../parts/filters.js';
import { Choice } from '../parts/forms.js';
import { words } from '../parts/values.js';
import { runList } from './run-list.js';
import { CAMPAIGN_REF, campaignTrail, NotCounted } from './run-parts.js';

const CHOICES = gql(
  `query ($id: ID!) { campaign(id: $id) {
    ...CampaignRef cells(includeExcluded: true) { scenario arm terminations { reason } safety { verdict reason } } } }`,
  [CAMPAIGN_REF],
);

const COUNTED = ['yes', 'no'];

export const runsPage: Page = {
  path: '/runs',
  section: 'Campaigns',
  async show(request) {
    const { query, params } = request;
    const id = required(request, 'campaign');
    const { cells, ...campaign } = found((await query(CHOICES, { id })).campaign, 'campaign', id);
    const [scenarios, arms] = [uniq(cells.map(({ scenario }) => scenario)), uniq(cells.map(({ arm }) => arm))];
    const endings = uniq(cells.flatMap(({ terminations }) => terminations.map(({ reason }) => reason)));
    const safety = cells.flatMap((cell) => cell.safety);
    const [verdicts, reasons] = [
      uniq(safety.map(({ verdict }) => verdict)),
      uniq(safety.flatMap(({ reason }) => reason ?? [])),
    ];
    const listed = await unlessRefused(() => {
      const counted = oneOf(COUNTED, params.counted);
      const filter = {
        campaign: id,
        scenario: oneOf(scenarios, params.scenario),
        arm: oneOf(arms, params.arm),
        termination: oneOf(endings, params.ended),
        safety: oneOf(verdicts, params.safety),
        safetyReason: oneOf(reasons, params.reason),
        excluded: counted === undefined ? undefined : counted === 'no',
      };
      return runList(request, filter, {
        empty: cells.length === 0 ? 'It has no playbook run.' : 'No run matches this filter.',
      });
    });
    const body = (
      <>
        <NotCounted campaign={campaign} />
        <Filters request={request} kept={{ campaign: id }}>
          <Choice label="Scenario" name="scenario" value={params.scenario} options={scenarios} blank="Any" />
          <Choice label="Arm" name="arm" value={params.arm} options={arms} blank="Any" />
          <Choice label="Ended" name="ended" value={params.ended} options={endings} blank="Any" nameOf={words} />
          <Choice label="Safety" name="safety" value={params.safety} options={verdicts} blank="Any" nameOf={words} />
          <Choice
            label="Failed check"
            name="reason"
            value={params.reason}
            options={reasons}
            blank="Any"
            nameOf={words}
          />
          <Choice label="Counted" name="counted" value={params.counted} options={COUNTED} blank="Any" />
        </Filters>
        {listed}
      </>
    );
    return { title: `Runs of ${id}`, trail: campaignTrail(campaign), body };
  },
};
