import { pick, union } from 'es-toolkit';
import {
  CORRECTION,
  correctionOf,
  correctionsInForce,
  ERASURE,
  erasureOf,
  extended,
  isErased,
  isName,
  REJECTION,
  type Erasure,
  type LedgerEvent,
} from '#lib/domain/events';
import { withStandIns } from '../erasure/remains.js';
import { disputeFinder, reviewsOf, standingAdditions, type Act, type Review } from '../monitoring/reviews.js';
import type { PolicyRegistry } from '../registry.js';
import { NO_STANDING, standingAfter, type Standing } from '../rendering/public-events.js';
import { extendReplay, NO_REPLAY, versionsIn, type EventReplay, type ReplayProgress } from '../replay/replay.js';
import { RECORDED, REVIEW, REVIEW_RULING } from '../streams.js';
import { requestsOf } from './requests.js';
import { isSpoken, turnOf, type SessionTurn } from './session-turns.js';
import { addTurn, earliest, emptySummary, type TurnSummary } from './summary.js';

export interface Withdrawal extends Act {
  /** The session that takes its place. Null for a retraction. */
  replacement: string | null;
}

/** What the events so far make of a session, and all that the next ones need. It is plain JSON, with no speech. */
export interface Session {
  id: string;
  eventCount: number;
  /** Its first event of any kind, and when that was received. */
  opening: { eventId: string; at: string };
  /** Of the events that are turns, or would be if they could be read. */
  firstReceivedAt: string | null;
  summary: TurnSummary;
  standing: Standing;
  /** Each event under its own version. */
  replay: ReplayProgress;
  unreadableEventIds: string[];
  rejectionIds: string[];
  conflictIds: string[];
  /** What could be told of the call from its first invalid record. */
  firstRejection: { actor: string | null; at: string } | null;
  reviews: Review[];
  withdrawal: Withdrawal | null;
  erasure: Erasure | null;
}

export interface PlacedTurn extends SessionTurn {
  /** From 1. */
  number: number;
  standing: Standing;
}

/** Some events of a session, what they hold, and the session after them. */
export interface SessionStep {
  events: LedgerEvent[];
  turns: PlacedTurn[];
  /** The violations that reviews among them add, each with the turn whose actor answers for it. */
  additions: { review: Review; turn: SessionTurn }[];
  /** The replays of those events that are not MATCH, in the order of replay. */
  replayProblems: EventReplay[];
  session: Session;
}

export const newSession = (id: string): Session => ({
  id,
  eventCount: 0,
  opening: { eventId: '', at: '' },
  firstReceivedAt: null,
  summary: emptySummary(),
  standing: NO_STANDING,
  replay: NO_REPLAY,
  unreadableEventIds: [],
  rejectionIds: [],
  conflictIds: [],
  firstRejection: null,
  reviews: [],
  withdrawal: null,
  erasure: null,
});

const BEAR_ON_EARLIER = [RECORDED, REVIEW, REVIEW_RULING, CORRECTION, ERASURE];

/**
 * Whether these events change no earlier turn. Probative's own decisions come in order, but a recorded event can belong
 * anywhere, and what people say is about the past. And a recorded stage that names no version is replayed under the session's only one, which a second ends.
 */
export function canExtend({ eventCount, summary, replay }: Session, events: LedgerEvent[]): boolean {
  if (events.some(isErased)) return false;
  if (eventCount === 0) return true;
  if (events.some(({ type, conflictsWith }) => BEAR_ON_EARLIER.includes(type) && conflictsWith === null)) return false;
  return summary.recordedTurns === 0 || versionsIn(events).every((version) => replay.policyVersions.includes(version));
}

const idsOf = (events: LedgerEvent[]): string[] => events.map(({ id }) => id);

function withdrawalOf(events: LedgerEvent[]): Withdrawal | null {
  const corrections = correctionsInForce(events.flatMap((event) => correctionOf(event) ?? []));
  const found = corrections.findLast(({ target }) => target === null);
  return found ? pick(found, ['eventId', 'replacement', 'submitter', 'author', 'at']) : null;
}

function rejectionIn(events: LedgerEvent[]): Session['firstRejection'] {
  const event = events.find(({ type }) => type === REJECTION);
  const actor = event?.details.about?.actor;
  return event ? { actor: isName(actor) ? actor : null, at: event.occurredAt ?? event.receivedAt } : null;
}

/** Folds a session's next events, of which `canExtend` must be true. */
export function extendSession(before: Session, events: LedgerEvent[], registry: PolicyRegistry): SessionStep {
  const { requests, unreadable } = requestsOf(events);
  const summary = structuredClone(before.summary);
  let { standing } = before;
  const reviews = reviewsOf(before.id, events);
  const isDisputed = disputeFinder(reviews);
  const turns = requests.map((request) => {
    const turn = turnOf(request);
    for (const violation of turn.violations) if (isDisputed(violation)) violation.disputed = true;
    addTurn(summary, before.id, turn);
    standing = standingAfter(standing, request);
    return extended(turn, { number: summary.turnCount, standing });
  });
  const additions = standingAdditions(reviews).flatMap((review) => {
    const turn = turns.find(({ eventIds }) => review.eventIds.some((id) => eventIds.includes(id))) ?? turns[0];
    const conduct = summary.conduct.find(({ actor }) => actor === turn?.actor) ?? summary.conduct[0];
    if (conduct) conduct.reviewed = union(conduct.reviewed, [review.control]);
    return turn ? [{ review, turn }] : [];
  });
  const { progress, results } = extendReplay(before.replay, { events, requests, unreadable }, registry, null);
  const receipts = [...turns, ...unreadable].map(({ receivedAt }) => receivedAt);
  const session = {
    id: before.id,
    eventCount: before.eventCount + events.length,
    opening:
      before.eventCount === 0 && events[0] ? { eventId: events[0].id, at: events[0].receivedAt } : before.opening,
    firstReceivedAt: earliest([before.firstReceivedAt, ...receipts]),
    summary,
    standing,
    replay: progress,
    unreadableEventIds: before.unreadableEventIds.concat(idsOf(unreadable)),
    rejectionIds: before.rejectionIds.concat(idsOf(events.filter(({ type }) => type === REJECTION))),
    conflictIds: before.conflictIds.concat(idsOf(events.filter(({ conflictsWith }) => conflictsWith !== null))),
    firstRejection: before.firstRejection ?? rejectionIn(events),
    reviews: before.reviews.concat(reviews),
    withdrawal: before.withdrawal ?? withdrawalOf(events),
    erasure: before.erasure ?? events.map(erasureOf).find(Boolean) ?? null,
  };
  const replayProblems = results.filter(({ status }) => status !== 'MATCH');
  return { events, turns: turns.filter(isSpoken), additions, replayProblems, session };
}

/** Folds a session's whole stream. */
export const foldSession = (id: string, events: LedgerEvent[], registry: PolicyRegistry): SessionStep =>
  extendSession(newSession(id), withStandIns(events), registry);
