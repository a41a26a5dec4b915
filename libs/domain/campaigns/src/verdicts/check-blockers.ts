import { countBy } from 'es-toolkit';
import { countOf } from '#lib/domain/events';
import { titleOfCheck, type CheckResult, type CheckValue } from '#lib/domain/trials';

export const CHECK_BLOCKERS = {
  CHECK_FAILED: "One of the profile's checks fails.",
  CHECK_UNDECIDED: "The trials do not decide one of the profile's checks.",
  CHECK_PENDING: "One of the profile's checks has nothing to judge.",
} as const;

interface CheckBlocker {
  code: keyof typeof CHECK_BLOCKERS | 'UNEXPECTED_GREEN';
  message: string;
  remedy: string;
  eventIds: string[];
}

const BLOCKS: Record<Exclude<CheckValue, 'PASS'>, Pick<CheckBlocker, 'code' | 'remedy'>> = {
  FAIL: { code: 'CHECK_FAILED', remedy: 'Fix what failed, then import a newer evaluation with --release.' },
  UNDECIDED: {
    code: 'CHECK_UNDECIDED',
    remedy:
      'Run errored and unscored trials again. If the interval is too wide, run more tasks, or give the check `judge: mean`.',
  },
  PENDING: {
    code: 'CHECK_PENDING',
    remedy: 'Import the results with --release, under the suite, subject and score that the check names.',
  },
  HARNESS_INTEGRITY_FAILURE: {
    code: 'UNEXPECTED_GREEN',
    remedy: "If the defect is fixed, take its task out of the check's expectedRed.",
  },
};

export const checkBlockers = (checks: CheckResult[]): CheckBlocker[] =>
  checks.flatMap((check) => {
    const { value, message, eventIds } = check;
    return value === 'PASS'
      ? []
      : { ...BLOCKS[value], message: `The check is that ${titleOfCheck(check)}. ${message}`, eventIds };
  });

export function describeChecks(checks: CheckResult[]): string {
  const counts = Object.entries(countBy(checks, ({ value }) => value)).map(([value, count]) => `${count} ${value}`);
  const byMean = checks.filter(({ judgedBy }) => judgedBy === 'MEAN').length;
  return `Of ${countOf(checks.length, 'check')}: ${counts.join(', ')}.${byMean > 0 ? ` Judged by the mean alone: ${byMean}.` : ''}`;
}
