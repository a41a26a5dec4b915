import { z } from 'zod';
import { nameSchema, readPayload, sha256Schema, type Draft } from '#lib/domain/events';

/** No reader of evidence names this stream or these types, so nothing that is sent as evidence can become one. */
export const KEYS_STREAM = 'keys';
export const KEY_CREATED = 'probative.key.created';
export const KEY_REVOKED = 'probative.key.revoked';

/** Any reader may see this. A secret is 256 random bits, so its plain SHA-256 cannot be searched and needs no salt. */
const keyRecordSchema = z.object({
  id: nameSchema,
  name: nameSchema,
  secretSha256: sha256Schema,
  /** Text, since a later version may know more scopes. */
  scopes: z.array(z.string()),
  createdBy: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  /** Other unknown members are ignored. Whatever narrows a key goes here, where it cannot be: see `KeyRing`. */
  restrictions: z.record(z.string(), z.unknown()).optional(),
});

/** The restrictions that this version enforces. */
export const restrictionsSchema = z.strictObject({ actors: z.array(nameSchema).min(1).optional() });

export type KeyRecord = z.infer<typeof keyRecordSchema>;

function keyDraft(type: string, id: string, occurredAt: string, payload: object): Draft {
  // A key is created once and revoked once, so a second of either is a duplicate.
  const details = { sameness: id };
  return { type, stream: KEYS_STREAM, identity: id, occurredAt, details, data: Buffer.from(JSON.stringify(payload)) };
}

export const creationDraft = (key: KeyRecord): Draft => keyDraft(KEY_CREATED, key.id, key.createdAt, key);

export const revocationDraft = (id: string, revokedAt: string): Draft =>
  keyDraft(KEY_REVOKED, id, revokedAt, { id, revokedAt });

export function keyRecordOf(creation: Draft): KeyRecord | null {
  const record = readPayload(creation, keyRecordSchema);
  return record?.id === creation.identity ? record : null;
}
