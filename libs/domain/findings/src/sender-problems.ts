import { countOf, groupBy, latestTime, timePlus } from '#lib/domain/events';
import { describeRange, GAP_PATIENCE_MS, type Gap } from '#lib/domain/senders';
import { fingerprintOf, type Occurrence } from './finding.js';
import type { ProblemWithOccurrences } from './timeline.js';

/** The numbers that one event showed to be missing, and that stayed so for long. */
export interface Lapse extends Gap {
  sender: string;
  count: number;
  /** How many of them still are. */
  missing: number;
  /** When the last of the others arrived. */
  filledAt: string | null;
}

function occurrenceOf(lapse: Lapse): Occurrence {
  const { from, to, count, missing, since, eventId } = lapse;
  const numbers = `${to - from + 1 > count ? 'among' : 'with'} the ${from === to ? 'number' : 'numbers'} ${describeRange(lapse)}`;
  const message =
    missing > 0
      ? `Still missing: ${countOf(missing, 'record')}, ${missing < count ? numbers.replace('with', 'among') : numbers}.`
      : `Arrived late: ${countOf(count, 'record')}, ${numbers}.`;
  return { at: since, campaignId: null, sessionId: null, message, eventIds: [eventId] };
}

/** One for each sender that has had a lapse. They are given oldest first. */
export function senderProblems(lapses: Lapse[]): ProblemWithOccurrences[] {
  return [...groupBy(lapses, ({ sender }) => sender)].map(([sender, own]) => {
    const [rule, subject] = ['RECORDS_MISSING', { sender }] as const;
    const latest = own.findLast(({ missing }) => missing > 0) ?? own.at(-1) ?? own[0];
    // It was resolved at some time if every earlier lapse had ended before the next became one.
    let [cameBack, endedAt] = [false, ''];
    for (const { since, missing, filledAt } of own) {
      cameBack ||= endedAt !== '' && endedAt < timePlus(since, GAP_PATIENCE_MS);
      if (missing > 0) break;
      endedAt = latestTime(endedAt, filledAt) ?? '';
    }
    return {
      fingerprint: fingerprintOf(rule, subject),
      rule,
      subject,
      source: 'SENDERS',
      status: latest.missing === 0 ? 'RESOLVED' : cameBack ? 'REGRESSED' : 'OPEN',
      occurrenceCount: own.length,
      firstSeenAt: own[0].since,
      latest: occurrenceOf(latest),
      resolvedIn: null,
      evidenceReceivedAt: null,
      latestReceivedAt: latest.since,
      occurrences: own.map(occurrenceOf),
    };
  });
}
