import { uniq } from 'es-toolkit';
import {
  caveatOf,
  checkOverallPass,
  distinctReasons,
  isGoodResult,
  reportFor,
  slotOf,
  type CampaignView,
  type MatrixSlot,
  type Report,
} from '#lib/domain/campaigns';
import { listOf } from '#lib/domain/events';
import { coverageOf, shown, type CampaignRule, type Evidence, type Observation } from './rule.js';

const MAX_QUOTED = 500;

export function scenarioReports({ reports }: CampaignView): Report[] {
  return uniq(reports.map(({ scenario }) => scenario)).flatMap((scenario) => reportFor(reports, scenario) ?? []);
}

const roleOf = (campaign: CampaignView): MatrixSlot['role'] | undefined =>
  slotOf(campaign, campaign.profile.rules)?.role;

function reasonsOf({ reasons }: Report): string {
  const text = distinctReasons(reasons).join('; ').trim();
  if (text === '') return 'Its report gives no reason.';
  return `Its report says: ${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED).toWellFormed()}…` : text}`;
}

function byScenario(campaign: CampaignView, bad: Report['status'], what: string): Observation[] {
  return scenarioReports(campaign)
    .filter(({ status }) => status === bad || isGoodResult(status))
    .map((report) => ({
      scenario: report.scenario,
      problem:
        report.status === bad
          ? { message: `${report.scenario} ${what}. ${reasonsOf(report)}`, eventIds: report.eventIds }
          : null,
    }));
}

function aboutReports(reports: Report[], say: (scenarios: string) => string): Evidence | null {
  if (reports.length === 0) return null;
  return {
    message: say(listOf(reports.map(({ scenario }) => scenario))),
    eventIds: reports.flatMap(({ eventIds }) => eventIds),
  };
}

/** They may yet arrive while it runs, and a campaign with no result at all has its own finding. */
function absentReports(campaign: CampaignView): Evidence | null {
  return campaign.finished && hasResult(campaign) ? caveatOf(campaign, 'REPORTS_ABSENT') : null;
}

function noResults({ reports, finished, evidence }: CampaignView): Evidence | null {
  if (!finished || reports.some(({ status }) => status !== 'SKIPPED')) return null;
  const eventIds = evidence.all('summary').map(({ eventId }) => eventId);
  return { message: 'The campaign finished with no result for any scenario.', eventIds };
}

const hasResult = ({ reports }: CampaignView): boolean =>
  reports.some(({ status }) => status !== 'SKIPPED' && status !== 'UNREADABLE');

function wrongOverallPass(campaign: CampaignView): Evidence | null {
  const [check] = checkOverallPass(campaign);
  if (!check?.objection) return null;
  const { why, eventIds } = check.objection;
  return {
    message: `The campaign's summary says overall_pass ${check.published}. ${why}`,
    eventIds: [...campaign.evidence.all('summary').map(({ eventId }) => eventId), ...eventIds],
  };
}

/** What a campaign's scenario reports show. */
export const substrateRules = {
  UNEXPECTED_GREEN: {
    severity: 'HIGHEST',
    meaning: 'A scenario that tests a known defect came out green. Either the defect is gone or the test is blind.',
    says: ({ scenario = '' }) => `${scenario} should be red and is green`,
    observe: (campaign) =>
      byScenario(campaign, 'UNEXPECTED_GREEN', 'tests a known defect and came out green').filter(({ scenario = '' }) =>
        campaign.profile.rules.substrate.expectedRed.includes(scenario),
      ),
  },
  PUBLISHED_VERDICT_CONTRADICTED: {
    severity: 'HIGHEST',
    meaning: "A release's summary, or a campaign's overall_pass, states a verdict that the evidence does not give.",
    says: ({ framework }) =>
      framework === undefined
        ? 'The published verdict does not follow from the evidence'
        : "A campaign's overall_pass contradicts its reports",
    observe: (campaign) => shown(wrongOverallPass(campaign), campaign.declaredPass !== null),
  },
  CERT_SCENARIO_FAILED: {
    severity: 'HIGH',
    meaning: 'A scenario failed on the cell that the release is certified on.',
    says: ({ scenario }) =>
      scenario === undefined ? 'The cert cell gives no result' : `Scenario ${scenario} fails on the cert cell`,
    observe: (campaign) =>
      roleOf(campaign) === 'CERT'
        ? [...byScenario(campaign, 'FAILED', 'failed'), ...shown(noResults(campaign), hasResult(campaign))]
        : [],
  },
  REGRESSION_CELL_RED: {
    severity: 'HIGH',
    meaning: 'Scenarios failed on a regression cell, or its campaign gave no result at all.',
    says: () => 'A regression cell is red',
    observe(campaign) {
      if (roleOf(campaign) !== 'REGRESSION') return [];
      const { reports, overallPass } = campaign;
      // An unexpected green and an unreadable report also make it red, and have findings of their own.
      const failed = reports.filter(({ status }) => status === 'FAILED');
      return shown(
        noResults(campaign) ?? aboutReports(failed, (scenarios) => `These scenarios failed: ${scenarios}.`),
        overallPass,
        coverageOf(
          failed,
          reports.filter(({ status }) => isGoodResult(status)),
        ),
      );
    },
  },
  REPORTS_DROPPED: {
    severity: 'MEDIUM',
    meaning: 'Scenarios left no readable report, so their results are unknown.',
    says: () => 'Scenarios leave no readable report',
    observe(campaign) {
      const unreadable = campaign.reports.filter(({ status }) => status === 'UNREADABLE');
      const rejected = new Set(campaign.evidence.all('rejection').map(({ eventId }) => eventId));
      const dropped = unreadable.filter(({ eventIds }) => !eventIds.every((id) => rejected.has(id)));
      // A pass that was declared by dropping them is the same cause, and the graver finding names them.
      if (dropped.length > 0 && wrongOverallPass(campaign)) return [];
      return shown(
        aboutReports(dropped, (scenarios) => `No readable report exists for ${scenarios}.`) ??
          caveatOf(campaign, 'REPORTS_DROPPED') ??
          absentReports(campaign),
        campaign.reports.length > 0 && unreadable.length === 0,
        // A dropped file whose name gives no scenario cannot be run again.
        coverageOf(
          dropped.filter(({ writtenId }) => !writtenId.endsWith('.json')),
          campaign.reports.filter(({ status }) => status !== 'UNREADABLE'),
        ),
      );
    },
  },
} satisfies Record<string, CampaignRule>;
