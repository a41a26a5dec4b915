import { extended } from '#lib/domain/events';
import { type SessionReplay, type SessionStep, type SpokenText } from '#lib/domain/policy';
import { sessionAnswer, type SessionAnswer } from './session.js';
import { reportedDescription } from './speech.js';
import { sessionTurnAnswers, type SessionTurnAnswer, type ViolationAnswer } from './turn.js';

export interface SpokenTurn extends SessionTurnAnswer {
  text: SpokenText | null;
  violations: (ViolationAnswer & { reportedDescription: SpokenText | null })[];
}

/** Every answer about one session, speech included. */
export interface WholeSession {
  session: SessionAnswer;
  turns: SpokenTurn[];
  /** Its events are only those that are not MATCH. */
  replay: SessionReplay;
}

/** From the fold of its whole stream, for a bundle. Null when there is no event to replay. */
export function wholeSession(step: SessionStep): WholeSession | null {
  const session = sessionAnswer(step.session);
  if (!session.replay) return null;
  const eventOf = new Map(step.events.map((event) => [event.id, [event]]));
  const turns = sessionTurnAnswers(step).map((turn, i) =>
    extended(turn, {
      text: session.erasure ? null : (step.turns[i]?.text ?? null),
      violations: turn.violations.map((violation) => ({
        reportedDescription: session.erasure
          ? null
          : reportedDescription(violation, eventOf.get(violation.eventIds[0]) ?? []),
        ...violation,
      })),
    }),
  );
  return { session, turns, replay: { ...session.replay, events: step.replayProblems } };
}
