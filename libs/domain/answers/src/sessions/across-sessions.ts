import {
  addAllChanges,
  callRatesOf,
  distributionOf,
  firstExamples,
  type Backtest,
  type CallRates,
  type ChangedDecision,
  type Counts,
  type Distribution,
  type NamedPolicy,
} from '#lib/domain/policy';

/** A dimension is null when it is not grouped by, or when the evidence does not say. */
export interface DistributionAnswer extends Distribution {
  day: string | null;
  actor: string | null;
  policyVersion: string | null;
}

/** Day, actor and version, with '' for null. */
export type DistributionKey = [string, string, string];

export function distributionAnswer([day, actor, version]: DistributionKey, counts: Counts): DistributionAnswer {
  return { day: day || null, actor: actor || null, policyVersion: version || null, ...distributionOf(counts) };
}

export const RATE_PERIODS = {
  DAY: 'A UTC day, such as 2026-05-03.',
  WEEK: 'A week from Monday, named by that day.',
  MONTH: 'A month, such as 2026-05.',
} as const;
export type RatePeriod = keyof typeof RATE_PERIODS;

export interface CallRatesAnswer extends CallRates {
  /** Null when it is not grouped by. */
  period: string | null;
  /** Null when it is not grouped by, and for the calls that name none. */
  actor: string | null;
}

/** Period and actor, with '' for null. */
export type RatesKey = [string, string];

export function callRatesAnswer([period, actor]: RatesKey, counts: Counts): CallRatesAnswer {
  return { period: period || null, actor: actor || null, ...callRatesOf(counts) };
}

export interface BacktestAnswer extends Backtest {
  candidate: string;
  digest: string;
  changes: ChangedDecision[];
}

export function backtestAnswer({ name, digest }: NamedPolicy, sessions: Backtest[]): BacktestAnswer {
  const { examples: changes, ...counts } = addAllChanges(sessions);
  return { ...counts, candidate: name, digest, changes, examples: firstExamples(changes) };
}
