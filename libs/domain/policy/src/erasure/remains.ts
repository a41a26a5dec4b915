// An erased event is read through a stand-in: its payload without the speech, and what was derived from that speech.
import { takeWhile } from 'es-toolkit';
import { z } from 'zod';
import { ERASURE, isErased, readPayload, type Details, type LedgerEvent } from '#lib/domain/events';
import type { TurnCoverage } from '../sessions/turn-coverage.js';
import { REMAINS } from '../streams.js';

export interface Remains {
  eventId: string;
  /** Absent for a rejection, a conflict, and an event that could not be read. */
  payload?: object;
  identity?: string;
  details?: Details;
  missingFields?: string[];
  coverage?: TurnCoverage;
  /** The members of its last `EventReplay` that findings rest on. */
  replay?: object;
}

const remainsSchema = z.array(z.looseObject({ eventId: z.string() }));

export const remainsIn = (event: LedgerEvent): Remains[] =>
  event.type === REMAINS ? (readPayload(event, remainsSchema) ?? []) : [];

export const remainsOf = (event: LedgerEvent & { remains?: Remains }): Remains | undefined => event.remains;

export function standInFor(event: LedgerEvent, remains: Remains): LedgerEvent {
  const { payload = null, identity = '', details = {} } = remains;
  return Object.assign({}, event, { identity, details, data: Buffer.from(JSON.stringify(payload)), remains });
}

/** A session's whole stream, with a stand-in for each erased event. */
export function withStandIns(events: LedgerEvent[]): LedgerEvent[] {
  if (!events.some(isErased)) return events;
  // A second eraser's may come after the erasure, and be of fewer events.
  const remains = new Map(
    takeWhile(events, ({ type }) => type !== ERASURE)
      .flatMap(remainsIn)
      .map((each) => [each.eventId, each]),
  );
  return events.map((event) =>
    isErased(event) ? standInFor(event, remains.get(event.id) ?? { eventId: event.id }) : event,
  );
}
