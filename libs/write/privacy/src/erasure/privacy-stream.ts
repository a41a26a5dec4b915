import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { describeIssues, ProbativeError, type Draft, type Envelope, type Outcome } from '#lib/domain/events';
import { PRIVACY_STREAM, privacyDraft, privacyReasonSchema } from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import type { EventLog, Ledger } from '#lib/write/ledger';

/** Keeps an order or a hold within one record of any topic. */
export const SESSIONS_AN_EVENT = 250;

export function checkedReason(reason: string): z.infer<typeof privacyReasonSchema> {
  const { data, error } = privacyReasonSchema.safeParse(reason);
  if (error) throw new ProbativeError('BAD_INPUT', `The reason ${describeIssues(error).message}.`);
  return data;
}

export async function recorded(log: EventLog, drafts: Draft[], submitter: string): Promise<(Envelope & Outcome)[]> {
  const envelopes = admit(drafts, submitter);
  const outcomes = await log.append(envelopes, { wait: true });
  if (outcomes) return envelopes.map((envelope, i) => ({ ...envelope, ...(outcomes[i] as Outcome) }));
  throw new ProbativeError(
    'UNAVAILABLE',
    'It is durable, and the projectors have not recorded it yet. Asking again is safe.',
  );
}

/** Records what `decide` makes of the ledger, and asks it again if a hold or an order got in between. Null if it makes nothing. */
export async function appendInTurn<Payload extends object>(
  { ledger, log, type, submitter }: { ledger: Ledger; log: EventLog; type: string; submitter: string },
  decide: () => Promise<Payload | null>,
): Promise<{ id: string; payload: Payload } | null> {
  for (;;) {
    const position = await ledger.streamLength(PRIVACY_STREAM);
    const payload = await decide();
    if (payload === null) return null;
    const [event] = await recorded(log, [privacyDraft(type, randomUUID(), payload, position)], submitter);
    if (event?.status === 'accepted') return { id: event.id, payload };
  }
}
