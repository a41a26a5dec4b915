import { canonicalJson, sha256Hex } from '#lib/domain/events';
import type { FindingRule } from './rules/catalogue.js';
import type { FindingSeverity } from './severity.js';
import type { Subject } from './subject.js';
import type { FindingClass, Triage } from './triage.js';

export const FINDING_STATUSES = ['OPEN', 'REGRESSED', 'RESOLVED'] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

export const FINDING_SOURCES = ['CAMPAIGNS', 'SESSIONS', 'TRIALS', 'SENDERS'] as const;

/** One campaign, published summary, session or evaluation that shows the problem. */
export interface Occurrence {
  /** In evidence time. Null for a campaign whose completion time cannot be read. */
  at: string | null;
  campaignId: string | null;
  sessionId: string | null;
  evaluationId?: string;
  /** It may quote a report, and never holds speech. */
  message: string;
  eventIds: string[];
}

/** What the evidence alone says of a problem. */
export interface Problem {
  fingerprint: string;
  rule: FindingRule;
  subject: Subject;
  source: (typeof FINDING_SOURCES)[number];
  status: FindingStatus;
  occurrenceCount: number;
  firstSeenAt: string | null;
  latest: Occurrence;
  /** The first clean campaign or evaluation after the latest occurrence. */
  resolvedIn: string | null;
  /** When the campaigns that show or clear it last received an event. Null for a problem of sessions. */
  evidenceReceivedAt: string | null;
  /** The same, for the campaign of the latest occurrence alone. For sessions, when an occurrence last arrived. */
  latestReceivedAt: string | null;
}

export interface Finding extends Problem {
  severity: FindingSeverity;
  title: string;
  class: FindingClass;
  /** Oldest first. */
  triage: Triage[];
}

/** Triage and tracker issues are stored under it, so it must never change. */
export function fingerprintOf(rule: FindingRule, subject: Subject): string {
  return sha256Hex(canonicalJson({ rule, subject })).slice(0, 20);
}

export const isFingerprint = (text: string): boolean => /^[0-9a-f]{20}$/.test(text);
