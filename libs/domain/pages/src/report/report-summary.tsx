import type { VNode } from 'preact';
import { countOf, groupBy, listOf, whole } from '#lib/domain/events';
import { CallResult } from '../calls/call-result.js';
import { Named } from '../frame/links.js';
import { Badge } from '../parts/badge.js';
import { Facts, Notice, Section } from '../parts/layout.js';
import { Table, type Column } from '../parts/table.js';
import { None, Time } from '../parts/values.js';
import { Replayed } from '../policy/session-replay.js';
import { monthsWithoutRates } from '../text/calls.js';
import { CheckTally } from '../trials/checks.js';
import { EvaluationTable } from '../trials/evaluation-table.js';
import { CampaignTable } from '../verdicts/campaign-table.js';
import { isAboutTrialsAlone } from '../verdicts/wording.js';
import type { ExportReport } from './report-data.js';

export function Snapshot({ snapshot, counts }: ExportReport): VNode {
  return (
    <>
      <Facts
        rows={[
          ['Ledger', <code>{snapshot.origin}</code>],
          ['As of', <Time at={snapshot.asOf} />],
          ['Exported by', snapshot.exporter],
          ['Export', <code>{snapshot.exportId}</code>],
          ['Holds', `${countOf(counts.events, 'event')} in ${countOf(counts.streams, 'stream')}`],
          ['Redacted', !snapshot.redacted && 'No'],
        ]}
      />
      <p class="faint">
        This page proves nothing by itself. To check the export, and draw the page again from its proven events, run{' '}
        <code>probative verify EXPORT.zip --key KEY --report report.html</code>.
      </p>
    </>
  );
}

export function Withheld({ snapshot, counts, overview: { notComputed } }: ExportReport): VNode | null {
  if (!snapshot.redacted) return null;
  const { campaigns, releases, sessions, callMonths } = notComputed;
  return (
    <Notice
      tone="warn"
      title={`Redacted: the content of ${countOf(counts.withheld, 'event')} is withheld, since it may hold speech.`}
    >
      {sessions > 0 && (
        <p>
          Not shown or replayed: {countOf(sessions, 'session')}. The decisions are in{' '}
          <code>results/sessions/decisions.csv</code>.
        </p>
      )}
      {callMonths.length > 0 && <p>{monthsWithoutRates(callMonths)}</p>}
      {campaigns.length > 0 && (
        <p>These campaigns hold a withheld rejection, so they get no figures: {listOf(campaigns)}.</p>
      )}
      {releases.length > 0 && <p>These releases get no verdicts for that reason: {listOf(releases)}.</p>}
    </Notice>
  );
}

export function Adjustments({ overview: { adjustments } }: ExportReport): VNode {
  return (
    <Section title="Changes by the operator that can move a verdict">
      <Table
        label="Corrections, reviews and profile changes"
        rows={adjustments}
        empty="No correction, review or profile change bears on the figures in this export."
        isBad={({ verdicts, verdictsWithout, verdictsWithoutAny }) =>
          verdicts !== verdictsWithout || verdicts !== verdictsWithoutAny
        }
        columns={[
          {
            name: 'Change',
            kind: 'prose',
            cell: ({ what, why }) => [what, why !== null && <div class="faint">Reason: {why}</div>],
          },
          { name: 'Who and when', cell: ({ who, when }) => [<div>{who}</div>, <Time at={when} />] },
          { name: 'Verdicts', cell: ({ subject, verdicts }) => `${subject}: ${verdicts}` },
          {
            name: 'Without it',
            cell: (row) => (row.verdictsWithout === row.verdicts ? 'the same' : row.verdictsWithout),
          },
          {
            name: 'Without any',
            cell: (row) => (row.verdictsWithoutAny === row.verdicts ? 'the same' : row.verdictsWithoutAny),
          },
        ]}
      />
    </Section>
  );
}

export function LeftOut({
  shown,
  of,
  kept,
  where,
}: {
  shown: number;
  of: number;
  kept: string;
  where: string;
}): VNode | null {
  if (shown === of) return null;
  return (
    <Notice title={`This page shows ${whole(shown)} of ${whole(of)}: ${kept}.`}>
      <p>
        The results of all are in <code>{where}</code>.
      </p>
    </Notice>
  );
}

function ReleaseTable({ overview, releases, trials }: ExportReport): VNode {
  const checksOf = groupBy(overview.checks, ({ release }) => release);
  const rows = overview.releases.map((row) => {
    const drawn = releases.find(({ release }) => release.id === row.id)?.release;
    const evaluations = trials.get(row.id)?.evaluations ?? [];
    const hasVerdicts = !drawn || row.doubts.length > 0 || !isAboutTrialsAlone({ ...drawn, evaluations });
    return { ...row, hasVerdicts, checks: checksOf.get(row.id) };
  });
  const checks: Column<(typeof rows)[number]> = {
    name: 'Checks',
    cell: (row) => (row.checks ? <CheckTally checks={row.checks} /> : <None>none</None>),
  };
  const notAsked = <None>does not apply</None>;
  const verdicts: Column<(typeof rows)[number]>[] = [
    {
      name: 'Substrate',
      cell: ({ hasVerdicts, substrate, doubts }) => [
        hasVerdicts ? <Badge value={substrate} /> : notAsked,
        doubts.length > 0 && ` in doubt: ${listOf(doubts.map(({ code }) => code))}`,
      ],
    },
    { name: 'NHI', cell: ({ hasVerdicts, nhi }) => (hasVerdicts ? <Badge value={nhi} /> : notAsked) },
  ];
  return (
    <Table
      label="Releases"
      rows={rows}
      columns={[
        { name: 'Release', cell: ({ id }) => <Named page="release" id={id} /> },
        ...(checksOf.size > 0 ? [checks] : []),
        ...(rows.some(({ hasVerdicts }) => hasVerdicts) ? verdicts : []),
      ]}
    />
  );
}

export function Contents({ rates, ...report }: ExportReport & { rates: VNode }): VNode {
  const { overview, releases, campaigns, evaluations, sessions, rejectedSessions, uncheckedSessions } = report;
  return (
    <>
      {rejectedSessions > 0 && (
        <Notice tone="warn" title={`Not shown: ${countOf(rejectedSessions, 'session')} with only rejected records.`} />
      )}
      {overview.releases.length > 0 && (
        <Section title="Releases">
          <ReleaseTable {...report} />
          <LeftOut
            shown={releases.length}
            of={overview.releases.length}
            kept="the last by id, in full"
            where="results/releases/"
          />
        </Section>
      )}
      {campaigns.length > 0 && (
        <Section title="Campaigns">
          {overview.releases.length === 0 && (
            <p class="faint">
              No release's verdicts are given. They need all its campaigns, since a part could pass where the whole does
              not.
            </p>
          )}
          <LeftOut
            shown={campaigns.length}
            of={overview.campaigns}
            kept="the newest, and those that decide a release shown here"
            where="results/campaigns/"
          />
          <CampaignTable campaigns={campaigns} />
        </Section>
      )}
      {evaluations.length > 0 && (
        <Section title="Evaluations">
          <LeftOut
            shown={evaluations.length}
            of={overview.evaluations}
            kept="the newest"
            where="results/evaluations/"
          />
          <EvaluationTable evaluations={evaluations.map(({ brief }) => brief)} />
        </Section>
      )}
      {rates}
      {sessions.length > 0 && (
        <Section title="Sessions">
          <p>
            Replay of {countOf(overview.sessions, 'session')}:{' '}
            {Object.entries(overview.replays).map(([status, count], i) => [
              i > 0 && ', ',
              `${whole(count)} `,
              <Badge value={status} />,
            ])}
            {uncheckedSessions > 0 && `. Of those that match, ${whole(uncheckedSessions)} had no decision to check.`}
          </p>
          <LeftOut
            shown={sessions.length}
            of={overview.sessions}
            kept="first those whose replay does not match, then those with violations or reviews, then those not fully read or withdrawn"
            where="results/sessions/"
          />
          <Table
            label="Sessions"
            rows={sessions}
            columns={[
              {
                name: 'Session',
                cell: ({ id, detail }) => [
                  <Named page="session" id={id} />,
                  !detail && (
                    <div>
                      <None>too long to draw; see results/sessions/</None>
                    </div>
                  ),
                ],
              },
              { name: 'Result', cell: ({ call }) => <CallResult call={call} /> },
              { name: 'Replay', cell: ({ replay }) => <Replayed replay={replay} /> },
              {
                name: 'Violations in its turns',
                kind: 'number',
                cell: ({ violations, call }) =>
                  violations === 0 && call.coverage !== 'FULL' ? <None>unknown</None> : whole(violations),
              },
            ]}
          />
        </Section>
      )}
      {releases.length + campaigns.length + evaluations.length + sessions.length + overview.callRates.length === 0 && (
        <p class="none">This export gives no figures.</p>
      )}
    </>
  );
}
