import type { VNode } from 'preact';
import { cellName } from '#lib/domain/campaigns';
import { countOf } from '#lib/domain/events';
import type { CampaignBrief } from '#lib/domain/graphql';
import { Named } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { describeResult } from './wording.js';

export function Result({ campaign }: { campaign: CampaignBrief }): VNode {
  const tone = campaign.overallPass ? 'good' : 'bad';
  return <Badge value={describeResult(campaign)} tone={campaign.finished ? tone : 'plain'} />;
}

function Reservations({ withdrawal, caveats, published }: CampaignBrief): VNode {
  const disputed = published.filter(({ disagreements }) => disagreements.length > 0).length;
  const doubts = [
    ...(caveats.length > 0 ? [countOf(caveats.length, 'caveat')] : []),
    ...(disputed > 0 ? [countOf(disputed, 'disputed file')] : []),
  ];
  return (
    <>
      {withdrawal && <Badge value="withdrawn" tone="warn" />} {doubts.join(', ') || 'none'}
    </>
  );
}

const release: Column<CampaignBrief> = {
  name: 'Release',
  cell: (campaign) => (campaign.release ? <Named page="release" id={campaign.release.id} /> : <None>none</None>),
};

export function CampaignTable({
  campaigns,
  withRelease = false,
}: {
  campaigns: CampaignBrief[];
  withRelease?: boolean;
}): VNode {
  return (
    <Table
      label="Campaigns"
      rows={campaigns}
      empty="None is stored."
      columns={[
        { name: 'Campaign', cell: ({ id }) => <Named page="campaign" id={id} /> },
        { name: 'Reports', cell: (campaign) => <Result campaign={campaign} /> },
        ...(withRelease ? [release] : []),
        { name: 'Cell', cell: cellName },
        {
          name: 'Completed',
          cell: ({ finished, completedAt }) => (finished ? <Time at={completedAt} /> : <None>not yet</None>),
        },
        { name: 'Caveats', cell: (campaign) => <Reservations {...campaign} /> },
      ]}
    />
  );
}
