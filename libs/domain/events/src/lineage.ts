import { z } from 'zod';
import { KEY_NAME } from '#lib/domain/proofs';
import { readPayload, type Draft, type LedgerEvent } from './envelope.js';
import { LEDGER_OPENED, LEDGER_STREAM, openingSchema } from './shard.js';

export const LEDGER_RESUMED = 'probative.ledger.resumed';

export const originSchema = z.string().regex(KEY_NAME, 'must be printable ASCII with no space or "+"');

export const resumptionSchema = z.object({
  from: z.string(),
  origin: originSchema,
  reason: z.string().trim().min(1, 'must say why events were lost').max(2000),
  /** The signed heads that the database does not extend, and the size that each of those shards has in it. */
  lost: z.array(z.object({ shard: z.int().min(0), size: z.int().min(0), root: z.base64(), kept: z.int().min(0) })),
});
export type Resumption = z.infer<typeof resumptionSchema>;

export interface Restore extends Resumption {
  eventId: string;
  submitter: string;
  at: string;
}

/** A ledger that has lost signed events goes on under another origin, with the same trees. */
export interface Lineage {
  /** The present one. */
  origin: string;
  shards: number;
  /** Oldest first. */
  restores: Restore[];
}

/** Of two that leave the same origin at once, the second is a conflict. */
export function resumptionDraft(resumption: Resumption): Draft {
  const data = Buffer.from(JSON.stringify(resumption));
  return {
    type: LEDGER_RESUMED,
    stream: LEDGER_STREAM,
    identity: resumption.from,
    occurredAt: null,
    details: {},
    data,
  };
}

/** Every origin that it has had, the present one first. */
export const originsOf = ({ origin, restores }: Lineage): string[] => [
  origin,
  ...restores.map(({ from }) => from).reverse(),
];

/** From the ledger's own stream. Null until that has its opening. */
export function lineageOf(events: LedgerEvent[]): Lineage | null {
  const first = events.find(({ type }) => type === LEDGER_OPENED);
  const opening = first && readPayload(first, openingSchema);
  if (!opening) return null;
  const lineage: Lineage = { origin: opening.origin, shards: opening.shards, restores: [] };
  for (const event of events.filter(({ type, conflictsWith }) => type === LEDGER_RESUMED && conflictsWith === null)) {
    const resumption = readPayload(event, resumptionSchema);
    if (resumption?.from !== lineage.origin || originsOf(lineage).includes(resumption.origin)) continue;
    lineage.origin = resumption.origin;
    lineage.restores.push({ ...resumption, eventId: event.id, submitter: event.submitter, at: event.receivedAt });
  }
  return lineage;
}

export function describeRestore({ at, submitter, from, origin, reason, lost }: Restore): string {
  const heads = lost.map(({ shard, size, kept }) => `shard ${shard} was signed at ${size} events and had ${kept}`);
  const loss = heads.length > 0 ? `Lost: ${heads.join('; ')}.` : 'The server did not know what was lost.';
  return `${at}, ${submitter}: ${from} went on as ${origin}. ${loss} Reason: ${reason}`;
}
