import { capitalize } from 'es-toolkit';
import type { ComponentChildren, VNode } from 'preact';
import { countOf, sha256Hex } from '#lib/domain/events';
import { renderDocument } from '../frame/document.js';
import { Restores, SenderGaps } from '../ledger/losses.js';
import { Section } from '../parts/layout.js';
import { EvaluationView } from '../trials/evaluation-view.js';
import { CampaignView } from '../verdicts/campaign-view.js';
import { ReleaseView } from '../verdicts/release-view.js';
import { Call, MonthlyRates } from './report-calls.js';
import type { ExportReport, ReportedEvaluation, ReportedRelease } from './report-data.js';
import { Adjustments, Contents, LeftOut, Snapshot, Withheld } from './report-summary.js';

export * from './report-data.js';

const FIRST_CELLS = 'the first cells by suite and subject';
const EVALUATION_RESULTS = 'results/evaluations/';

const anchorOf = (page: string, id: string): string => `${page}-${sha256Hex(id).slice(0, 16)}`;

const part = (page: string, id: string, body: ComponentChildren): { anchor: string; body: VNode } => ({
  anchor: anchorOf(page, id),
  body: <Section title={`${capitalize(page)} ${id}`}>{body}</Section>,
});

function Release({
  release,
  campaignCount,
  summariesChecked,
  trials,
}: ReportedRelease & Pick<ExportReport, 'trials'>): VNode {
  const own = trials.get(release.id);
  return (
    <>
      <ReleaseView
        release={release}
        trials={own}
        listed={`Newest first. This page shows ${release.campaigns.length} of its ${countOf(campaignCount, 'campaign')}.`}
        unchecked={
          summariesChecked
            ? undefined
            : 'Its summaries are not checked here: the export has too much evidence to hold at once. Run probative report.'
        }
      />
      {own && <LeftOut shown={own.cells.length} of={own.cellCount} kept={FIRST_CELLS} where={EVALUATION_RESULTS} />}
    </>
  );
}

function Evaluation({ evaluation, brief }: ReportedEvaluation): VNode {
  return (
    <>
      <LeftOut shown={evaluation.cells.length} of={brief.cells.length} kept={FIRST_CELLS} where={EVALUATION_RESULTS} />
      <EvaluationView evaluation={evaluation} />
    </>
  );
}

/** One file that loads nothing. A link leads to a part of the file, or is plain text. */
export function renderReport(report: ExportReport): Promise<string> {
  const title = `Export of ${report.scope}`;
  const parts = [
    ...report.releases.map((release) =>
      part('release', release.release.id, <Release {...release} trials={report.trials} />),
    ),
    ...report.campaigns.map((campaign) => part('campaign', campaign.id, <CampaignView campaign={campaign} />)),
    ...report.evaluations.map((each) => part('evaluation', each.evaluation.id, <Evaluation {...each} />)),
    ...report.sessions.flatMap(({ id, detail, reasons }) =>
      detail ? [part('session', id, <Call detail={detail} reasons={reasons} />)] : [],
    ),
  ];
  const anchors = new Set(parts.map(({ anchor }) => anchor));
  const page = (
    <main id="contents">
      <Section title={title}>
        <Snapshot {...report} />
        <Withheld {...report} />
        <Restores restores={report.restores} />
        <SenderGaps senders={report.overview.senders} />
        <Adjustments {...report} />
        <Contents {...report} rates={<MonthlyRates {...report} />} />
        {parts.map(({ anchor, body }) => (
          <div class="part" id={anchor}>
            <a class="pager" href="#contents">
              Back to the contents
            </a>
            {body}
          </div>
        ))}
      </Section>
    </main>
  );
  return renderDocument(title, page, (place) => {
    const anchor = 'id' in place ? anchorOf(place.page, place.id) : '';
    return anchors.has(anchor) ? `#${anchor}` : null;
  });
}
