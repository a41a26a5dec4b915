import { compareText, countOf, groupBy, latestTime } from '#lib/domain/events';
import type { SessionStep } from '#lib/domain/policy';
import { cited } from './campaign-signals.js';
import { fingerprintOf, type Occurrence } from './finding.js';
import { SESSION_RULES, type FindingRule } from './rules/catalogue.js';
import type { SessionSighting } from './rules/rule.js';

/** All of a session's sightings of one finding. It is plain JSON, with no speech. */
export interface SessionOccurrence extends SessionSighting {
  fingerprint: string;
  rule: FindingRule;
  sessionId: string;
  turnCount: number;
}

const SEE_WHOLE = SESSION_RULES.flatMap(([rule, { seesWhole }]) => (seesWhole ? [rule] : []));

/** Adds a step to what its session showed before. The last sighting dates each, so a call can bring a finding back. */
export function extendOccurrences(before: SessionOccurrence[], step: SessionStep): SessionOccurrence[] {
  if (step.session.withdrawal) return [];
  const kept = before.filter(({ rule }) => !SEE_WHOLE.includes(rule));
  const seen = SESSION_RULES.flatMap(([rule, { sight }]) =>
    sight(step).map((sighting) => ({ rule, fingerprint: fingerprintOf(rule, sighting.subject), ...sighting })),
  );
  const { id: sessionId, summary } = step.session;
  return [...groupBy([...kept, ...seen], ({ fingerprint }) => fingerprint).values()].map((sightings) => {
    const last = sightings.toSorted((a, b) => compareText(a.at, b.at)).at(-1) ?? sightings[0];
    const evidence = cited({ message: last.message, eventIds: sightings.flatMap(({ eventIds }) => eventIds) });
    const receivedAt = sightings.reduce(
      (latest, each) => latestTime(latest, each.receivedAt) ?? latest,
      last.receivedAt,
    );
    return { ...last, ...evidence, receivedAt, sessionId, turnCount: summary.turnCount };
  });
}

export function occurrenceInSession({
  at,
  sessionId,
  message,
  turn,
  turnCount,
  eventIds,
}: SessionOccurrence): Occurrence {
  const where = turn === undefined ? '' : `Turn ${turn} of ${countOf(turnCount, 'turn')} `;
  return { at, campaignId: null, sessionId, message: where + message, eventIds };
}
