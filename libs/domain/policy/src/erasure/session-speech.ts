import { uniq } from 'es-toolkit';
import type { LedgerEvent } from '#lib/domain/events';
import { callStatusOf } from '../monitoring/call-standing.js';
import { foldSession } from '../sessions/session.js';
import { SUBJECT } from '../streams.js';
import type { HeldSession } from './privacy-events.js';

/** What erasing a session would touch, and what decides whether it may be erased. */
export interface SessionSpeech extends HeldSession {
  erased: boolean;
  beganAt: string;
  lastReceivedAt: string;
  turns: number;
  reviews: number;
  rejections: number;
  conflicts: number;
  /** The session that supersedes it, which has a key of its own. */
  replacement: string | null;
}

export function speechIn(id: string, events: LedgerEvent[]): SessionSpeech {
  const { session } = foldSession(id, events, new Map());
  const { beganAt, conduct } = callStatusOf(session);
  return {
    id,
    subjects: events.filter(({ type }) => type === SUBJECT).map(({ identity }) => identity),
    actors: uniq([...conduct, session.firstRejection].flatMap((each) => each?.actor ?? [])),
    erased: session.erasure !== null,
    beganAt,
    lastReceivedAt: events.at(-1)?.receivedAt ?? beganAt,
    turns: session.summary.turnCount,
    reviews: session.reviews.length,
    rejections: session.rejectionIds.length,
    conflicts: session.conflictIds.length,
    replacement: session.withdrawal?.replacement ?? null,
  };
}
