import { uniq } from 'es-toolkit';
import { compareNaturally, groupBy } from '#lib/domain/events';
import { reportFor, type Report } from '../verdicts/reports.js';
import { finishedInOrder } from '../verdicts/selection.js';
import type { Campaign } from '../campaign.js';
import { advanceTrend, hasFlipped, hasRun, NO_TREND } from './trend.js';

/** As much of a campaign as a history needs. */
export interface CampaignResults extends Pick<Campaign, 'id' | 'framework' | 'transport' | 'head'> {
  reports: Pick<Report, 'scenario' | 'status'>[];
}

export interface ScenarioHistory<Of extends CampaignResults = Campaign> {
  scenario: string;
  framework: string | null;
  transport: string | null;
  /** Oldest first. Campaigns that did not run the scenario are left out. */
  results: { campaign: Of; report: Of['reports'][number] }[];
  firstFailedIn: Of | null;
  lastFailedIn: Of | null;
  /** The campaigns in which it ran and was failing. */
  failures: number;
  /** The start of the present run of failures. Null when the latest result is good. */
  failingSince: Of | null;
  /** How often the outcome changed from one campaign to the next. */
  flips: number;
  /** The same release on the same cell gave both outcomes. An unreadable report is neither. */
  flaky: boolean;
}

function historyOf<Of extends CampaignResults>(scenario: string, campaigns: [Of, ...Of[]]): ScenarioHistory<Of> {
  const results = campaigns.flatMap((campaign) => {
    const report = reportFor(campaign.reports, scenario);
    return report ? [{ campaign, report }] : [];
  });
  let trend = NO_TREND;
  let flips = 0;
  let failingSince: Of | null = null;
  const failedIn: Of[] = [];
  for (const { campaign, report } of results) {
    const next = advanceTrend(trend, report.status);
    if (hasFlipped(trend, next)) flips++;
    failingSince = next.failing ? (failingSince ?? campaign) : null;
    if (next.failing && hasRun(report.status)) failedIn.push(campaign);
    trend = next;
  }
  const [{ framework, transport }] = campaigns;
  const failed = {
    firstFailedIn: failedIn[0] ?? null,
    lastFailedIn: failedIn.at(-1) ?? null,
    failures: failedIn.length,
  };
  return { scenario, framework, transport, results, ...failed, failingSince, flips, flaky: flips > 0 };
}

type Milestone = 'firstFailedIn' | 'lastFailedIn' | 'failingSince';

/** It names its campaigns by id, and does not grow with them. */
export type HistorySummary = Omit<ScenarioHistory, 'results' | Milestone> &
  Record<Milestone, string | null> & { resultCount: number };

export const summaryOfHistory = ({ results, ...history }: ScenarioHistory<CampaignResults>): HistorySummary => ({
  ...history,
  firstFailedIn: history.firstFailedIn?.id ?? null,
  lastFailedIn: history.lastFailedIn?.id ?? null,
  failingSince: history.failingSince?.id ?? null,
  resultCount: results.length,
});

/** One history for each cell and scenario of one release's campaigns. Cells are never mixed. */
export function scenarioHistories<Of extends CampaignResults>(campaigns: Of[]): ScenarioHistory<Of>[] {
  const cells = groupBy(
    finishedInOrder(campaigns),
    ({ framework, transport }) => `${framework ?? ''}\0${transport ?? ''}`,
  );
  return [...cells]
    .sort(([a], [b]) => compareNaturally(a, b))
    .flatMap(([, group]) =>
      uniq(group.flatMap(({ reports }) => reports.map(({ scenario }) => scenario)))
        .sort(compareNaturally)
        .map((scenario) => historyOf(scenario, group)),
    );
}
