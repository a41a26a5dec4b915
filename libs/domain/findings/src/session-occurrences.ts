import { minBy, uniq } from 'es-toolkit';
import { compareText, correctionOf, countOf, groupBy, latestTime, type LedgerEvent } from '#lib/domain/events';
import { callStatusOf, type SessionStep } from '#lib/domain/policy';
import { cited } from './campaign-signals.js';
import { fingerprintOf, type Occurrence } from './finding.js';
import { SESSION_RULES, type FindingRule } from './rules/catalogue.js';
import { arrivalOf, type SessionSighting } from './rules/rule.js';

/** All of a session's sightings of one finding. It is plain JSON, with no speech. */
export interface SessionOccurrence extends SessionSighting {
  fingerprint: string;
  rule: FindingRule;
  sessionId: string;
  turnCount: number;
  beganAt: string;
}

/** A violation is listed in the period in which its call began, as the call is. `at` is never after its receipt. */
export const dateOfOccurrence = ({ at, beganAt, violation }: SessionOccurrence): string =>
  violation && beganAt < at ? beganAt : at;

const SEE_WHOLE = SESSION_RULES.flatMap(([rule, { seesWhole }]) => (seesWhole ? [rule] : []));

type Sighted = Omit<SessionOccurrence, 'sessionId' | 'turnCount' | 'beganAt'>;

/** The last sighting dates it, so a call can bring a finding back. */
function merged(sightings: [Sighted, ...Sighted[]]): Sighted {
  const [{ rule }] = sightings;
  const inOrder = SEE_WHOLE.includes(rule) ? sightings : sightings.toSorted((a, b) => compareText(a.at, b.at));
  const last = inOrder.at(-1) ?? sightings[0];
  const violations = sightings.flatMap(({ violation }) => violation ?? []);
  const first = minBy(violations, (violation) => violation.first.position)?.first;
  return {
    ...last,
    ...cited({ message: last.message, eventIds: sightings.flatMap(({ eventIds }) => eventIds) }),
    receivedAt: sightings.reduce((latest, each) => latestTime(latest, each.receivedAt) ?? latest, last.receivedAt),
    ...(first && { violation: { first, severities: uniq(violations.flatMap(({ severities }) => severities)).sort() } }),
  };
}

/** A call whose retraction is undone arrives anew: nobody was told of it, and no resolve covered it, meanwhile. */
function arrivedAgain(sighting: Sighted, undoing: LedgerEvent): Sighted {
  const { receivedAt, violation } = sighting;
  const isEarlier = violation && violation.first.position < undoing.position;
  return {
    ...sighting,
    receivedAt: latestTime(receivedAt, undoing.receivedAt) ?? receivedAt,
    ...(isEarlier && { violation: { ...violation, first: arrivalOf(undoing) } }),
  };
}

/** Adds a step to what its session showed before. */
export function extendOccurrences(before: SessionOccurrence[], step: SessionStep): SessionOccurrence[] {
  const { id: sessionId, summary, withdrawal } = step.session;
  if (withdrawal) return [];
  const { beganAt } = callStatusOf(step.session);
  const undoing = step.events.findLast((event) => correctionOf(event) !== null);
  const seen = SESSION_RULES.flatMap(([rule, { sight }]) =>
    sight(step).map((sighting) => ({ rule, fingerprint: fingerprintOf(rule, sighting.subject), ...sighting })),
  ).map((sighting) => (undoing ? arrivedAgain(sighting, undoing) : sighting));
  const kept = before.filter(
    ({ rule, fingerprint }) => !SEE_WHOLE.includes(rule) || seen.some((each) => each.fingerprint === fingerprint),
  );
  return [...groupBy<Sighted, string>([...kept, ...seen], ({ fingerprint }) => fingerprint).values()].map(
    (sightings) => ({
      ...merged(sightings),
      sessionId,
      turnCount: summary.turnCount,
      beganAt,
    }),
  );
}

export function occurrenceInSession(occurrence: SessionOccurrence): Occurrence {
  const { sessionId, message, turn, turnCount, eventIds } = occurrence;
  const where = turn === undefined ? '' : `Turn ${turn} of ${countOf(turnCount, 'turn')} `;
  return { at: dateOfOccurrence(occurrence), campaignId: null, sessionId, message: where + message, eventIds };
}
