import { once } from 'es-toolkit';
import { latestTime, listOf, REJECTION, type LedgerEvent } from '#lib/domain/events';
import { callStatusOf, type EventReplay, type SessionStep, type SessionTurn, type Severity } from '#lib/domain/policy';
import type { Subject } from '../subject.js';
import { arrivalOf, type SessionRule, type SessionSighting } from './rule.js';

// Messages are built from codes and names alone. A description, a fault or a replayed value can quote speech.

/** Nothing happens after its own receipt, so a fast clock cannot hide later occurrences. */
const timesOf = (at: string | null, receivedAt: string): Pick<SessionSighting, 'at' | 'receivedAt'> => ({
  at: at !== null && at < receivedAt ? at : receivedAt,
  receivedAt,
});

const actorAndVersion = (actor: string | null, policyVersion: string | null): Subject => ({
  ...(actor !== null && { actor }),
  ...(policyVersion !== null && { policyVersion }),
});

function sightReplays(
  { events, turns, replayProblems }: SessionStep,
  describe: (
    result: EventReplay,
    turn: SessionTurn | undefined,
  ) => Omit<SessionSighting, 'at' | 'receivedAt' | 'eventIds'> | null,
): SessionSighting[] {
  if (replayProblems.length === 0) return [];
  const eventOf = new Map(events.map((event) => [event.id, event]));
  const turnOf = new Map(turns.flatMap((turn) => turn.eventIds.map((id) => [id, turn])));
  return replayProblems.flatMap((result) => {
    const [event, described] = [eventOf.get(result.eventId), describe(result, turnOf.get(result.eventId))];
    if (!event || !described) return [];
    return [{ ...described, ...timesOf(event.occurredAt, event.receivedAt), eventIds: [event.id] }];
  });
}

function sightEvents(events: LedgerEvent[], message: string): SessionSighting[] {
  return events.map(({ id, receivedAt }) => ({ subject: {}, ...timesOf(null, receivedAt), message, eventIds: [id] }));
}

/** A person who adds a violation gives no severity. Of what speech can violate, only this is less than critical. */
const MAJOR_CONTROL = 'DBC-01';

type Violating = Omit<SessionSighting, 'message' | 'eventIds'>;

function sightViolations({ events, turns, additions }: SessionStep, critical: boolean): SessionSighting[] {
  const eventOf = once(() => new Map(events.map((event) => [event.id, event])));
  // A recorded turn's stages arrive one by one, so it is the violation's own event that dates its arrival.
  const sight = (turn: SessionTurn, control: string, cameIn: string, severity: Severity | null): Violating => {
    const event = eventOf().get(cameIn);
    if (!event) throw new Error(`The step lacks the event ${cameIn}, which holds a violation.`);
    return {
      subject: { control, ...actorAndVersion(turn.actor, turn.policyVersion) },
      at: timesOf(turn.at, turn.receivedAt).at,
      receivedAt: event.receivedAt,
      violation: { first: arrivalOf(event), severities: severity ? [severity] : [] },
    };
  };
  const decided = turns.flatMap((turn) =>
    turn.violations
      .filter(({ severity, disputed }) => !disputed && (severity === 'critical') === critical)
      .map(({ control, eventId, severity }) => ({
        ...sight(turn, control, eventId, severity),
        turn: turn.number,
        message: `violates ${control}.`,
        eventIds: [eventId],
      })),
  );
  const added = additions
    .filter(({ review }) => (review.control !== MAJOR_CONTROL) === critical)
    .map(({ review, turn }) => ({
      ...sight(turn, review.control, (review.ruling ?? review).eventId, null),
      message: `A review adds a violation of ${review.control}.`,
      eventIds: [review.eventId],
    }));
  return [...decided, ...added];
}

/** A live call whose turns are all empty so far may only have just begun. */
function sightUnread({ session, turns }: SessionStep): SessionSighting[] {
  const { turnCount, coverage, cells } = session.summary;
  const [first] = cells;
  if (!first || (turnCount > 0 && coverage.inOtherLanguages + coverage.undecided === 0)) return [];
  const { coverageReason: message, beganAt } = callStatusOf(session);
  if (message === null) return [];
  const { eventId, at } = session.opening;
  // A call can be read at first, so it arrives as unread with the turn that is not.
  const receivedAt = turns
    .filter((turn) => turn.coverage === 'NONE' || turn.coverage === 'PARTIAL')
    .reduce((latest, turn) => latestTime(latest, turn.receivedAt) ?? latest, at);
  const subject = actorAndVersion(first.actor, first.policyVersion);
  return [{ subject, at: timesOf(beganAt, at).at, receivedAt, message, eventIds: [eventId] }];
}

/** What one policy session shows. Several sightings of one subject are one occurrence. */
export const sessionRules = {
  REPLAY_FAILED: {
    severity: 'HIGHEST',
    meaning: 'Stored policy events cannot be replayed, so their decisions cannot be checked.',
    says: () => 'Sessions cannot be replayed',
    sight: (step) =>
      sightReplays(step, ({ failure, policyVersion }, turn) =>
        failure === null
          ? null
          : {
              subject: actorAndVersion(turn?.actor ?? null, policyVersion),
              message: `An event cannot be replayed. ${failure}`,
            },
      ),
  },
  REPLAY_DIVERGED: {
    severity: 'HIGHEST',
    meaning: 'The same input under the same policy gives another decision than the one on record.',
    says: () => 'Replay gives other decisions than those on record',
    sight: (step) =>
      sightReplays(step, ({ differences, policyVersion }, turn) =>
        differences.length === 0
          ? null
          : {
              subject: actorAndVersion(turn?.actor ?? null, policyVersion),
              message: `Replay differs in ${listOf(differences.map(({ field }) => field))}.`,
            },
      ),
  },
  CRITICAL_VIOLATION: {
    severity: 'HIGH',
    meaning: "An agent's calls hold critical violations of a control.",
    says: ({ control = '' }) => `Critical violations of ${control}`,
    sight: (step) => sightViolations(step, true),
  },
  CONFLICTING_SESSION_EVENTS: {
    severity: 'HIGH',
    meaning: "A session's event arrived again with different content. The first stands.",
    says: () => 'Session events arrive again with different content',
    sight: ({ events }) =>
      sightEvents(
        events.filter(({ conflictsWith }) => conflictsWith !== null),
        'An event conflicts with an earlier one, and does not count.',
      ),
  },
  MAJOR_VIOLATION: {
    severity: 'MEDIUM',
    meaning: "An agent's calls hold violations of a control that are less than critical.",
    says: ({ control = '' }) => `Major or minor violations of ${control}`,
    sight: (step) => sightViolations(step, false),
  },
  CALLS_NOT_READ: {
    severity: 'MEDIUM',
    meaning: 'Calls have no speech, or speech that was not judged, so no rate counts them.',
    says: () => 'Calls are not fully read',
    sight: sightUnread,
    seesWhole: true,
  },
  POLICY_VERSION_MISMATCH: {
    severity: 'MEDIUM',
    meaning: 'Events name a policy version that is not registered, or that differs from the registered one.',
    says: ({ policyVersion }) =>
      policyVersion === undefined ? 'Events name no policy version' : 'Events do not match a registered policy',
    sight: (step) =>
      sightReplays(
        step,
        ({ mismatch }) =>
          mismatch && { subject: actorAndVersion(null, mismatch.eventVersion), message: mismatch.message },
      ),
  },
  SESSION_EVENTS_REJECTED: {
    severity: 'MEDIUM',
    meaning: 'Records that name a session were rejected as invalid, so that session is incomplete.',
    says: () => 'Session events are rejected as invalid',
    sight: ({ events }) =>
      sightEvents(
        events.filter(({ type }) => type === REJECTION),
        'A record of this session was rejected.',
      ),
  },
} satisfies Record<string, SessionRule>;
