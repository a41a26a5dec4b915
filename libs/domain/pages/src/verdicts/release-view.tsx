import type { ComponentChildren, VNode } from 'preact';
import { countOf } from '#lib/domain/events';
import type { ReleaseData } from '#lib/domain/graphql';
import { Named, useAddress } from '../frame/links.js';
import { ExportButton } from '../ledger/export-form.js';
import { Badge } from '../parts/badge.js';
import { Facts, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, words } from '../parts/values.js';
import { Checks, CheckTally } from '../trials/checks.js';
import type { ReleaseTrialsData } from '../trials/data.js';
import { ReleaseTrials } from '../trials/release-trials.js';
import { CampaignTable } from './campaign-table.js';
import { Gate } from './gate.js';
import { disputedVerdict } from './published-wording.js';
import { Caveats, CrossLayer, NhiReasons, NotClaimed, Published, Statements } from './shared.js';
import { describeBasis, isAboutTrialsAlone, substrateReasons } from './wording.js';

const NO_SUMMARY = "No summary of the release is stored. Each campaign's page checks that campaign's files.";
const NO_CHECKS = 'No profile gives this release a check, so its trials are held to nothing.';

interface Props {
  release: ReleaseData;
  trials?: ReleaseTrialsData;
  /** Said above the campaigns. */
  listed: ComponentChildren;
  /** Why the release's own summaries were not checked. */
  unchecked?: string;
}

const from = (campaign: { id: string } | null): ComponentChildren =>
  campaign && [', from ', <Named page="campaign" id={campaign.id} />];

function Matrix({ matrix }: Pick<ReleaseData, 'matrix'>): VNode {
  return (
    <Section title="Substrate matrix">
      <Table
        label="Substrate matrix"
        rows={matrix}
        empty="No matrix applies to this release."
        columns={[
          { name: 'Framework and transport', cell: ({ framework, transport }) => `${framework} / ${transport}` },
          { name: 'Role', cell: ({ role }) => (role === 'CERT' ? <strong>cert</strong> : words(role)) },
          {
            name: 'State',
            cell: ({ state, result }) => [
              <Badge value={state} />,
              state !== result && [', last result ', <Badge value={result} />],
            ],
          },
          {
            name: 'Latest finished campaign',
            cell: ({ campaign, runningCampaign }) => [
              campaign ? <Named page="campaign" id={campaign.id} /> : <None>none</None>,
              runningCampaign && (
                <div>
                  <Named page="campaign" id={runningCampaign.id} /> is running
                </div>
              ),
            ],
          },
        ]}
      />
    </Section>
  );
}

export function ReleaseView({ release, trials, listed, unchecked }: Props): VNode {
  const { id, profile, gate, checks, substrateVerdict: substrate, nhiVerdict: nhi } = release;
  const history = useAddress({ page: 'history', release: id });
  const findings = useAddress({ page: 'findings', release: id });
  const hasVerdicts = !isAboutTrialsAlone({ ...release, evaluations: trials?.evaluations ?? [] });
  const explanation = hasVerdicts || checks.length > 0 ? gate.explanation : NO_CHECKS;
  const head = (
    <>
      <Gate release={release} explanation={explanation}>
        <Facts
          rows={[
            [
              'Verdicts',
              hasVerdicts && [
                'Substrate ',
                <Badge value={substrate.value} />,
                substrate.doubts.length > 0 && ` with ${countOf(substrate.doubts.length, 'doubt')}`,
                ' ',
                <span class="nowrap">
                  NHI <Badge value={nhi.value} />
                </span>,
              ],
            ],
            ['Checks', checks.length > 0 && <CheckTally checks={checks} />],
            ['Disputed', disputedVerdict(release.published)[0]],
            [
              'See also',
              history !== null &&
                findings !== null && [
                  hasVerdicts && [<a href={history}>Scenario history</a>, ' · '],
                  <a href={findings}>Findings of this release</a>,
                ],
            ],
          ]}
        />
        <ExportButton scope="release" id={id} />
        <p class="faint">{describeBasis(release.asOf, profile)}</p>
      </Gate>
      <Checks checks={checks} />
    </>
  );
  const isSaidByGate = checks.length === 0 || release.matrix.length > 0;
  const ofTrials = trials && <ReleaseTrials release={id} {...trials} />;
  if (!hasVerdicts)
    return (
      <>
        {head}
        {ofTrials}
        <NotClaimed profile={profile} />
      </>
    );
  return (
    <>
      {head}
      <div class="columns">
        <Section card title={['Substrate verdict ', <Badge value={substrate.value} />]}>
          <p>Whether the substrate works{from(substrate.campaign)}.</p>
          <Statements items={substrateReasons(substrate).slice(isSaidByGate ? substrate.reasons.length : 0)} />
          {isSaidByGate && <p class="faint">The gate above gives its reasons, doubts and caveats.</p>}
        </Section>
        <Section card title={['NHI verdict ', <Badge value={nhi.value} />]}>
          <NhiReasons verdict={nhi} source={from(nhi.campaign)} />
          <Caveats {...nhi} />
        </Section>
      </div>
      <Matrix matrix={release.matrix} />
      <CrossLayer {...release.consistency} />
      <Published publications={release.published} none={unchecked ?? NO_SUMMARY} />
      {ofTrials}
      <NotClaimed profile={profile} />
      <Section title="Campaigns">
        <p class="faint">{listed}</p>
        <CampaignTable campaigns={release.campaigns} />
      </Section>
    </>
  );
}
