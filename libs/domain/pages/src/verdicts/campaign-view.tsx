import { sum, uniq } from 'es-toolkit';
import type { VNode } from 'preact';
import { cellName, consistencyTable, failsCampaign } from '#lib/domain/campaigns';
import { countOf } from '#lib/domain/events';
import type { CampaignData, Figures } from '#lib/domain/graphql';
import { Named, To, useAddress } from '../frame/links.js';
import { ExportButton } from '../ledger/export-form.js';
import { Badge } from '../parts/badge.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { Table } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { Result } from './campaign-table.js';
import { Chains } from './chains.js';
import { Distributions, HeatMaps } from './playbook.js';
import { Failures, ReportTable } from './reports.js';
import { Caveats, CrossLayer, NhiReasons, NotClaimed, Published, Statements } from './shared.js';
import { describeBasis, describeCoverage, describeWithdrawal, rulesOf } from './wording.js';

interface Props {
  campaign: CampaignData;
  /** Drawn in place of the counted runs' figures. */
  withExcluded?: Figures | null;
  /** The address of the same page with the other set of figures. */
  otherFigures?: string;
}

function Playbook({ campaign, withExcluded, otherFigures }: Props): VNode {
  const { id, profile } = campaign;
  const { cells, attribution } = withExcluded ?? campaign;
  if (cells.length === 0)
    return (
      <Section title="Scenarios by arm">
        <p class="none">It has no playbook run.</p>
      </Section>
    );
  const excluded = sum(campaign.cells.map((cell) => cell.excluded));
  const { treatment } = rulesOf(profile).playbook?.arms ?? {};
  const present = uniq(cells.map(({ arm }) => arm));
  const arms = uniq([treatment, ...(attribution[0]?.links ?? []).map(({ control }) => control), ...present]).filter(
    (arm): arm is string => arm !== undefined && present.includes(arm),
  );
  const figures = (
    <>
      <HeatMaps campaign={id} cells={cells} arms={arms} />
      <Chains campaign={id} cells={cells} attribution={attribution} treatment={treatment} />
      <Distributions campaign={id} cells={cells} arms={arms} counted={!withExcluded} />
    </>
  );
  if (excluded === 0) return figures;
  const other = otherFigures && (
    <a href={otherFigures}>{withExcluded ? 'Show only the counted runs' : 'Show the figures with them'}</a>
  );
  return withExcluded ? (
    <div class="uncounted" id="figures">
      <Notice tone="bad" title={`The figures in this dashed frame include ${countOf(excluded, 'excluded run')}.`}>
        <p>No verdict rests on them. Do not quote them as results. {other}</p>
      </Notice>
      {figures}
    </div>
  ) : (
    <div id={otherFigures && 'figures'}>
      <Notice title={`The figures leave out ${countOf(excluded, 'excluded run')}.`}>{other && <p>{other}</p>}</Notice>
      {figures}
    </div>
  );
}

function Conclusion({ campaign }: Props): VNode {
  const { id, finished, overallPass, reports, release } = campaign;
  const failed = reports.filter(({ status }) => failsCampaign(status)).length;
  const comparison = useAddress({ page: 'compare', id });
  const said =
    reports.length === 0
      ? 'It has no substrate report.'
      : `${failed || 'None'} of its ${countOf(reports.length, 'substrate report')} failed.`;
  const tone = failed > 0 ? 'bad' : finished && overallPass ? 'good' : 'plain';
  return (
    <Notice tone={tone} title={[<Result campaign={campaign} />, ' ', said]}>
      <Failures {...campaign} release={release?.id} />
      {comparison !== null && reports.length > 0 && (
        <p class="actions">
          <a href={comparison}>Compare it with an earlier campaign</a>
        </p>
      )}
    </Notice>
  );
}

function Audit({ logs, coverage }: CampaignData['audit']): VNode {
  return (
    <Section title="Audit chains">
      <Table
        label="Audit chains"
        rows={logs}
        empty="No audit log is stored."
        columns={[
          { name: 'Log', cell: ({ name }) => name },
          { name: 'Lines', kind: 'number', cell: ({ lines }) => lines },
          {
            name: 'Chain',
            kind: 'prose',
            cell: ({ intact, breaks }) => [
              <Badge value={intact ? 'intact' : 'broken'} tone={intact ? 'good' : 'bad'} />,
              <Statements items={breaks.map(({ message, eventId }) => ({ message, eventIds: [eventId] }))} />,
            ],
          },
        ]}
      />
      {logs.length > 0 && <p>{describeCoverage(coverage)}</p>}
    </Section>
  );
}

export function CampaignView(props: Props): VNode {
  const { campaign } = props;
  const { id, release, profile, withdrawal, nhiVerdict, consistency, cells } = campaign;
  const runs = `${countOf(sum(cells.map(({ n }) => n)), 'run')} counted, ${sum(cells.map(({ excluded }) => excluded))} excluded`;
  return (
    <>
      {withdrawal && <Notice tone="bad" title={describeWithdrawal(withdrawal)} />}
      <Conclusion campaign={campaign} />
      <Facts
        rows={[
          [
            'Release',
            [release ? <Named page="release" id={release.id} /> : <None>none</None>, `, on ${cellName(campaign)}`],
          ],
          ['Completed', campaign.finished ? <Time at={campaign.completedAt} /> : 'Not yet, since it has no summary'],
          [
            'NHI verdict',
            [<Badge value={nhiVerdict.value} />, ' with ', <To place={{ page: 'runs', campaign: id }}>{runs}</To>],
          ],
          ['Caveats', campaign.caveats.length === 0 && 'None'],
        ]}
      />
      <Caveats caveats={campaign.caveats} campaign={campaign} />
      <ExportButton scope="campaign" id={id} />
      <p class="faint">{describeBasis(campaign.asOf, profile)}</p>
      <Playbook {...props} />
      <Section title={['NHI verdict ', <Badge value={nhiVerdict.value} />]}>
        <NhiReasons verdict={nhiVerdict} />
      </Section>
      <Section title="Substrate reports">
        <ReportTable reports={campaign.reports} />
      </Section>
      <CrossLayer value={consistencyTable(consistency).value} rows={consistency} />
      <Audit {...campaign.audit} />
      <Published publications={campaign.published} none="Nothing published is stored." />
      <NotClaimed profile={profile} />
    </>
  );
}
