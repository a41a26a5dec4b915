import { uniq } from 'es-toolkit';
import { compareNaturally } from '#lib/domain/events';
import { samePlace } from '../verdicts/placement.js';
import { reportFor, type ReportStatus } from '../verdicts/reports.js';
import { compareRecency, finishedInOrder } from '../verdicts/selection.js';
import type { Campaign } from '../campaign.js';
import type { CampaignResults } from './scenario-history.js';
import { advanceTrend, hasRun, NO_TREND, type Trend } from './trend.js';

export type Change = 'NEWLY_FAILING' | 'FIXED' | 'NO_LONGER_RUN' | 'NEWLY_RUN' | 'STILL_FAILING' | 'UNCHANGED';

export interface ScenarioChange {
  scenario: string;
  change: Change;
  before: ReportStatus | null;
  after: ReportStatus | null;
}

function changeOf(trend: Trend, before: ReportStatus | null, after: ReportStatus | null): Change {
  if (!hasRun(after)) return hasRun(before) ? 'NO_LONGER_RUN' : 'UNCHANGED';
  if (advanceTrend(trend, after).failing) return trend.failing ? 'STILL_FAILING' : 'NEWLY_FAILING';
  if (trend.failing || (before === 'EXPECTED_RED' && after === 'PASSED')) return 'FIXED';
  return hasRun(before) ? 'UNCHANGED' : 'NEWLY_RUN';
}

/** `release` holds the campaigns of the base's release. Those before it in its cell say where each scenario stood. */
export function compareCampaigns(base: Campaign, head: Campaign, release: CampaignResults[] = []): ScenarioChange[] {
  const earlier = finishedInOrder(release).filter(
    (campaign) => samePlace(campaign, base) && compareRecency(campaign, base) < 0,
  );
  return uniq([...base.reports, ...head.reports].map(({ scenario }) => scenario))
    .sort(compareNaturally)
    .map((scenario) => {
      const statusIn = ({ reports }: CampaignResults): ReportStatus | null =>
        reportFor(reports, scenario)?.status ?? null;
      const trend = [...earlier, base].map(statusIn).reduce(advanceTrend, NO_TREND);
      const [before, after] = [statusIn(base), statusIn(head)];
      return { scenario, change: changeOf(trend, before, after), before, after };
    });
}
