import type { VNode } from 'preact';
import { distinctReasons, failsCampaign, type Place as Cell } from '#lib/domain/campaigns';
import { groupBy } from '#lib/domain/events';
import type { CampaignReports } from '#lib/domain/graphql';
import { Cited, To, useAddress } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Table } from '../parts/table.js';
import { joined } from '../trials/shared.js';

type Report = CampaignReports['reports'][number];

function Failure({ report, release, cell }: { report: Report; release?: string; cell: Cell }): VNode {
  const { scenario, status, reasons, eventIds } = report;
  const history = useAddress({ page: 'history', release: release ?? '', scenario, ...cell });
  return (
    <li>
      <strong>{scenario}</strong> <Badge value={status} /> {distinctReasons(reasons).join(' · ')}
      <Cited eventIds={eventIds} />
      {release !== undefined && history !== null && [' · ', <a href={history}>history</a>]}
    </li>
  );
}

/** What failed in a campaign, in its harness's words. */
export function Failures({
  reports,
  release,
  framework,
  transport,
}: { reports: Report[]; release?: string } & Cell): VNode | null {
  const failed = reports.filter(({ status }) => failsCampaign(status));
  if (failed.length === 0) return null;
  return (
    <ul>
      {failed.map((report) => (
        <Failure report={report} release={release} cell={{ framework, transport }} />
      ))}
    </ul>
  );
}

export function ReportTable({ reports }: { reports: Report[] }): VNode {
  const linked = ({ scenario, eventIds: [id] }: Report): VNode | string =>
    id === undefined ? scenario : <To place={{ page: 'event', id }}>{scenario}</To>;
  return (
    <Table
      label="Substrate reports"
      rows={[...groupBy(reports, ({ status }) => status)]}
      empty="It has no report."
      columns={[
        { name: 'Status', cell: ([status]) => <Badge value={status} /> },
        { name: 'Count', kind: 'number', cell: ([, group]) => group.length },
        { name: 'Scenarios', kind: 'prose', cell: ([, group]) => joined(group.map(linked)) },
      ]}
    />
  );
}
