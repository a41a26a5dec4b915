import { correctionOf, REJECTION, type Correction, type Details, type LedgerEvent } from '#lib/events';
import { KINDS, type KindRecords } from './kinds.js';

interface Records extends KindRecords {
  rejection: null;
  /** `content` counts only if a correction puts it in place of the first. */
  conflict: { type: string; conflictsWith: string; content: Decoded };
  correction: Correction;
  /** An event that this version cannot read. */
  undecodable: null;
}

export type FactKind = keyof Records;

/** One event of a campaign, decoded. */
export type Fact<Kind extends FactKind = FactKind> = {
  [K in Kind]: {
    kind: K;
    record: Records[K];
    eventId: string;
    identity: string;
    occurredAt: string | null;
    receivedAt: string;
    details: Details;
  };
}[Kind];

type Decoded = { [K in FactKind]: Pick<Fact<K>, 'kind' | 'record'> }[FactKind];

const UNDECODABLE: Decoded = { kind: 'undecodable', record: null };
const BY_TYPE = new Map([...KINDS].map(([name, { type, decode }]) => [type, { name, decode }]));

function decoded(event: LedgerEvent): Decoded {
  const { type, conflictsWith } = event;
  if (conflictsWith !== null)
    return { kind: 'conflict', record: { type, conflictsWith, content: decoded({ ...event, conflictsWith: null }) } };
  if (type === REJECTION) return { kind: 'rejection', record: null };
  const correction = correctionOf(event);
  if (correction) return { kind: 'correction', record: correction };
  const kind = BY_TYPE.get(type);
  try {
    return kind ? ({ kind: kind.name, record: kind.decode(event) } as Decoded) : UNDECODABLE;
  } catch {
    return UNDECODABLE;
  }
}

/** Never throws: an event that cannot be read becomes a fact that says so. */
export function factOf(event: LedgerEvent): Fact {
  const { id: eventId, identity, occurredAt, receivedAt, details } = event;
  return { eventId, identity, occurredAt, receivedAt, details, ...decoded(event) };
}
