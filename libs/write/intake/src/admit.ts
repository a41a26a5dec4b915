import { randomFillSync, randomUUID } from 'node:crypto';
import { extended, SALT_BYTES, type Draft, type Envelope } from '#lib/domain/events';
import { factsOf } from '#lib/domain/policy';

/** Adds the id, salt, time of receipt and the leaf's facts, so that recording needs no clock, random numbers or payload. */
export function admit(drafts: Draft[], submitter: string): Envelope[] {
  const receivedAt = new Date().toISOString();
  const salts = randomFillSync(Buffer.allocUnsafe(SALT_BYTES * drafts.length));
  return drafts.map((draft, position) => {
    const salt = salts.subarray(position * SALT_BYTES, (position + 1) * SALT_BYTES);
    const facts = factsOf(draft);
    return extended(draft, { id: randomUUID(), receivedAt, submitter, salt, ...(facts && { facts }) });
  });
}
