import type { Subject } from '../subject.js';
import { integrityRules } from './integrity-rules.js';
import { playbookRules } from './playbook-rules.js';
import type { CampaignRule, Rule, SessionRule } from './rule.js';
import { sessionRules } from './session-rules.js';
import { substrateRules } from './substrate-rules.js';
import { trialRules } from './trial-rules.js';

const campaignRules = { ...playbookRules, ...substrateRules, ...integrityRules };

/** Seen only across campaigns, in flaky.ts. */
const historyRules = {
  FLAKY_SCENARIO: {
    severity: 'MEDIUM',
    meaning: 'On one release and cell, the outcome of a scenario changed and then changed back.',
    says: ({ scenario = '' }) => `Scenario ${scenario} is flaky`,
  },
} satisfies Record<string, Rule>;

/** Seen in a sender's numbers, in sender-problems.ts. */
const senderRules = {
  RECORDS_MISSING: {
    severity: 'HIGH',
    meaning:
      'Records that a sender numbered have been missing for five minutes, so figures may lack them. Have them sent again.',
    says: ({ sender = '' }) => `Records of the sender ${sender} are missing`,
  },
} satisfies Record<string, Rule>;

const rules = { ...campaignRules, ...historyRules, ...sessionRules, ...trialRules, ...senderRules };

/** Its name is part of every fingerprint, so a rule is never renamed. */
export type FindingRule = keyof typeof rules;

export const RULES: Record<FindingRule, Rule> = rules;
export const FINDING_RULES = Object.keys(rules) as FindingRule[];
export const CAMPAIGN_RULES = Object.entries(campaignRules) as [FindingRule, CampaignRule][];
export const SESSION_RULES = Object.entries(sessionRules) as [FindingRule, SessionRule][];

/** Raise this when a rule changes, or a caveat that a rule reads. */
const REVISION = 4;

/** What the rules saw is stored, and is derived again when this grows. No rule is removed, so a new one raises it. */
export const FINDING_RULES_VERSION = REVISION + FINDING_RULES.length;

export function titleOf(rule: FindingRule, subject: Subject): string {
  const { release, framework, transport, actor, policyVersion, suite } = subject;
  const cell = (framework ?? transport) && `${framework ?? 'unknown'}/${transport ?? 'unknown'}`;
  const place = [release, cell, actor, policyVersion, suite && `${suite} by ${subject.subject ?? ''}`]
    .filter(Boolean)
    .join(', ');
  return `${RULES[rule].says(subject)}${place && ` (${place})`}`;
}
