import { z } from 'zod';
import { PROFILE, type Profile } from '#lib/domain/campaigns';
import { countOf, isObject } from '#lib/domain/events';
import type { CampaignBrief, CampaignData, CaveatData, NhiData, ProfileData, ReleaseData } from '#lib/domain/graphql';

// What pages and the terminal say alike.

export const UNKNOWN = 'unknown';

/** The schema types the rules only as JSON. A later server's may have more members, so only their kind is checked. */
export function rulesOf({ rules }: Pick<ProfileData, 'rules'>): Profile {
  return z.custom<Profile>((value) => isObject(value) && value.kind === PROFILE).parse(rules);
}

export const shortTime = (time: string | null): string => time?.replace(/\.\d+Z$/, 'Z') ?? UNKNOWN;

export function describeResult({ finished, overallPass, declaredPass }: CampaignBrief): string {
  if (!finished) return 'unfinished';
  const word = (pass: boolean): string => (pass ? 'pass' : 'fail');
  return word(overallPass) + (declaredPass === !overallPass ? ` (published: ${word(declaredPass)})` : '');
}

export function describeWithdrawal({ reason, replacement, at }: NonNullable<CampaignBrief['withdrawal']>): string {
  return `${replacement === null ? 'Retracted' : `Superseded by ${replacement}`} at ${shortTime(at)}, and does not count: ${reason}`;
}

export function describeBasis(asOf: string, profile: ProfileData): string {
  const rules = profile.isDefault
    ? 'the default rules, since no profile is registered'
    : `revision ${rulesOf(profile).revision} of the profile`;
  return `As of ${shortTime(asOf)}, under ${rules} (digest ${profile.digest.slice(0, 12)}).`;
}

export interface Statement {
  message: string;
  eventIds?: string[];
}

/** Names the campaign of a caveat that is not about the verdict's own. */
export const whoseCaveat = ({ campaignId, message }: CaveatData, own: { id: string } | null): string =>
  campaignId === null || campaignId === own?.id || message.includes(campaignId) ? '' : ` (${campaignId})`;

/** Its reasons, and the gaps that they do not tell of. */
export function substrateReasons({
  reasons,
  campaign,
  missingScenarios,
  sweep,
}: ReleaseData['substrateVerdict']): Statement[] {
  const untold = (code: string): boolean => campaign !== null && !reasons.some((reason) => reason.code === code);
  const gaps = [
    ...(missingScenarios.length > 0 && untold('SCENARIOS_MISSING')
      ? [`Missing or skipped: ${missingScenarios.join(', ')}.`]
      : []),
    ...(sweep && untold('SWEEP_SHORT') ? [`The sweep is at ${sweep.passed ?? UNKNOWN} of ${sweep.target}.`] : []),
  ];
  return [...reasons, ...gaps.map((message) => ({ message, eventIds: [] }))];
}

/** Each reason once: in its scenario's row if it has one. */
export function explainNhi({ reasons, scenarios }: NhiData): {
  decidedBy: string;
  reasons: Statement[];
  rows: (Statement & { scenario: string; value: string })[];
} {
  const inRows = new Set(scenarios.map(({ reason }) => reason.message));
  const deciding = scenarios.filter(({ reason }) => reasons.some(({ message }) => message === reason.message));
  return {
    decidedBy: deciding.length > 0 ? ` Decided by ${deciding.map(({ scenario }) => scenario).join(', ')}.` : '',
    reasons: reasons.filter(({ message }) => !inRows.has(message)),
    rows: scenarios.map(({ scenario, value, reason: { message, eventIds } }) => ({
      scenario,
      value,
      eventIds,
      message: message.startsWith(`${scenario}: `) ? message.slice(scenario.length + 2) : message,
    })),
  };
}

export const describeCoverage = ({ writes, shown }: CampaignData['audit']['coverage']): string =>
  writes === 0
    ? 'The playbook made no write, so the share that the logs show is unknown.'
    : `The logs show ${shown ?? UNKNOWN} of the playbook's ${countOf(writes, 'write')}.`;

interface ReleaseSigns {
  checks: unknown[];
  evaluations: unknown[];
  campaigns: unknown[];
  published: unknown[];
  matrix: unknown[];
  profile: Pick<ProfileData, 'isDefault'>;
}

/** It has checks or trials, and nothing that its two verdicts could be about. The default rules' matrix is not its own. */
export const isAboutTrialsAlone = ({
  checks,
  evaluations,
  campaigns,
  published,
  matrix,
  profile,
}: ReleaseSigns): boolean =>
  checks.length + evaluations.length > 0 &&
  campaigns.length + published.length === 0 &&
  (matrix.length === 0 || profile.isDefault);

/** Its two verdicts would only say that it has no campaign. */
export const isJudgedByChecksAlone = ({ checks, matrix, campaigns, published }: ReleaseData): boolean =>
  checks.length > 0 && matrix.length + campaigns.length + published.length === 0;
