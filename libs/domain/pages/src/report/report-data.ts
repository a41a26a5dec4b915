import type { CallRatesAnswer, WholeSession } from '#lib/domain/answers';
import type { Restore } from '#lib/domain/events';
import type { SenderAccount } from '#lib/domain/senders';
import type { CallData, CampaignData, ReleaseData } from '#lib/domain/graphql';
import type { ReplayData } from '../policy/session-data.js';
import type { EvaluationBrief, ReleaseTrialsData, ShownEvaluation } from '../trials/data.js';

export const REPORT_LIMITS = {
  releases: 20,
  /** Beside those that decide a release. */
  campaigns: 30,
  evaluations: 30,
  /** Of one evaluation, and of one release's latest. */
  cells: 100,
  sessions: 50,
  /** Of the rates of calls. */
  months: 24,
  /** Of one month. */
  actors: 50,
  bytesOfASession: 512 * 1024,
  /** A release's summaries are checked against all its campaigns, which must be held until the last has come. */
  bytesHeld: 16 * 1024 * 1024,
};

export interface ReportedSession {
  id: string;
  call: CallData;
  /** Of its reviews, their rulings and its withdrawal, by event. */
  reasons: Map<string, string | null>;
  replay: Pick<ReplayData, 'status' | 'evaluated'>;
  violations: number;
  /** Null when it is too long to draw. */
  detail: WholeSession | null;
}

export interface ReportedRelease {
  release: ReleaseData;
  campaignCount: number;
  /** False when it has summaries, and too much evidence to hold while they are checked. */
  summariesChecked: boolean;
}

export interface ReportedEvaluation {
  /** With its first cells, and the declared figures that bear on those. */
  evaluation: ShownEvaluation;
  brief: EvaluationBrief;
}

/** What an export's report shows. The lists are the part that is drawn; `overview` counts the whole. */
export interface ExportReport {
  scope: string;
  snapshot: { exportId: string; origin: string; exporter: string; asOf: string; redacted: boolean };
  restores: Restore[];
  counts: { streams: number; events: number; withheld: number };
  overview: {
    campaigns: number;
    releases: { id: string; substrate: string; nhi: string; doubts: { code: string }[] }[];
    evaluations: number;
    checks: { release: string; value: string; doubts: unknown[] }[];
    sessions: number;
    replays: Record<string, number>;
    callRates: CallRatesAnswer[];
    senders: SenderAccount[];
    adjustments: (Record<
      'what' | 'who' | 'when' | 'subject' | 'verdicts' | 'verdictsWithout' | 'verdictsWithoutAny',
      string
    > & { why: string | null })[];
    notComputed: { campaigns: string[]; releases: string[]; sessions: number; callMonths: string[] };
  };
  releases: ReportedRelease[];
  campaigns: CampaignData[];
  evaluations: ReportedEvaluation[];
  /** By release. */
  trials: Map<string, ReleaseTrialsData & { cellCount: number }>;
  /** By month and actor. */
  actorRates: CallRatesAnswer[];
  sessions: ReportedSession[];
  uncheckedSessions: number;
  rejectedSessions: number;
}
