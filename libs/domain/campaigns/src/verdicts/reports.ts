import { uniq } from 'es-toolkit';
import { compareNaturally, groupBy } from '#lib/domain/events';
import type { CampaignEvidence } from '../evidence/campaign.js';
import type { ReportRecord } from '../formats/documents.js';
import { scenarioOfFile } from '../formats/file-names.js';
import { scenarioName, type Profile } from '../profiles/profile.js';

export type ReportStatus = 'PASSED' | 'FAILED' | 'SKIPPED' | 'UNREADABLE' | 'EXPECTED_RED' | 'UNEXPECTED_GREEN';

export interface Report {
  campaignId: string;
  /** By its alias. */
  scenario: string;
  writtenId: string;
  status: ReportStatus;
  reasons: string[];
  /** What it adds to a sweep. */
  passedSubCases: number;
  eventIds: string[];
}

function reportStatus(record: ReportRecord | null, expectedRed: boolean): ReportStatus {
  if (!record) return 'UNREADABLE';
  if (record.skipped || record.pass === null) return 'SKIPPED';
  if (!expectedRed) return record.pass ? 'PASSED' : 'FAILED';
  if (record.actual_verdict === null) return record.pass ? 'UNEXPECTED_GREEN' : 'EXPECTED_RED';
  if (record.actual_verdict === 'GREEN') return 'UNEXPECTED_GREEN';
  return record.actual_verdict === 'RED' && record.pass ? 'EXPECTED_RED' : 'FAILED';
}

export const failsCampaign = (status: ReportStatus | null): boolean =>
  status === 'FAILED' || status === 'UNEXPECTED_GREEN' || status === 'UNREADABLE';

export const isGoodResult = (status: ReportStatus | null): boolean => status === 'PASSED' || status === 'EXPECTED_RED';

export const citeReports = (reports: Report[]): string[] => reports.flatMap(({ eventIds }) => eventIds);

export function overallPass(reports: Report[]): boolean {
  return reports.some(({ status }) => status !== 'SKIPPED') && !reports.some(({ status }) => failsCampaign(status));
}

const WORST_FIRST: ReportStatus[] = ['UNEXPECTED_GREEN', 'FAILED', 'UNREADABLE', 'EXPECTED_RED', 'PASSED', 'SKIPPED'];

/** A scenario's report. If an alias gives it two, the worse one speaks for it. */
export function reportFor<Item extends Pick<Report, 'scenario' | 'status'>>(
  reports: Item[],
  scenario: string,
): Item | null {
  const own = reports.filter((report) => report.scenario === scenario);
  return own.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))[0] ?? null;
}

interface Mention {
  writtenId: string;
  record: ReportRecord | null;
  reasons: string[];
  eventId: string;
}

/** Everything that speaks of a report: the report, the summary's list of dropped ones, and a rejection that nothing replaced. */
function mentionsOf(evidence: CampaignEvidence): Mention[] {
  const stored = evidence.all('report').map(({ identity, record, eventId }) => ({
    writtenId: identity,
    record,
    reasons: record ? [...record.reasons, ...record.reason] : ['The report is empty or is not JSON.'],
    eventId,
  }));
  const dropped = evidence.all('summary').flatMap(({ record, eventId }) =>
    (record.skipped_reports ?? []).map((entry) => {
      const file = /^.*?\.json/.exec(entry)?.[0] ?? entry;
      const reasons = [`The summary dropped it: ${entry}`];
      return { writtenId: scenarioOfFile(file) ?? file, record: null, reasons, eventId };
    }),
  );
  const storedIds = new Set(stored.map(({ writtenId }) => writtenId));
  const rejected = evidence.all('rejection').flatMap(({ details: { about, fault }, eventId }) => {
    if (about?.report === undefined || storedIds.has(String(about.report))) return [];
    const reasons = [`The report was rejected at ${fault?.path ?? '$'}: ${fault?.message ?? 'invalid'}`];
    return [{ writtenId: String(about.report), record: null, reasons, eventId }];
  });
  return [...stored, ...dropped, ...rejected];
}

function passedSubCases(record: ReportRecord | null, status: ReportStatus): number {
  if (!record || status === 'SKIPPED') return 0;
  const subCases = record.sub_cases ?? [];
  return subCases.length > 0 ? subCases.filter((result) => result === 'PASSED').length : Number(status === 'PASSED');
}

export function reportsOf(evidence: CampaignEvidence, profile: Profile): Report[] {
  return [...groupBy(mentionsOf(evidence), ({ writtenId }) => writtenId)]
    .map(([writtenId, mentions]): Report => {
      const scenario = scenarioName(profile, writtenId);
      const record = mentions.every((mention) => mention.record) ? mentions[0].record : null;
      const status = reportStatus(record, profile.substrate.expectedRed.includes(scenario));
      return {
        campaignId: evidence.id,
        scenario,
        writtenId,
        status,
        reasons: uniq(mentions.flatMap(({ reasons }) => reasons)),
        passedSubCases: passedSubCases(record, status),
        eventIds: uniq(mentions.map(({ eventId }) => eventId)),
      };
    })
    .sort((a, b) => compareNaturally(a.scenario, b.scenario) || compareNaturally(a.writtenId, b.writtenId));
}

/** A harness may give its reasons one by one, and again in one sentence. */
export function distinctReasons(reasons: string[]): string[] {
  const [last, others] = [reasons.at(-1) ?? '', reasons.slice(0, -1)];
  return last === others.join('; ') ? others : reasons;
}
