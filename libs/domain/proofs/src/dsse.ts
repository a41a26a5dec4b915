import { createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { z } from 'zod';
import { ProofError } from './proof-error.js';
import { sha256Hex } from './sha256.js';
import { rawKey, strictBase64, type VerifierKey } from './verifier-key.js';

export const dsseEnvelopeSchema = z.strictObject({
  payloadType: z.string(),
  payload: z.string(),
  signatures: z.array(z.strictObject({ keyid: z.string(), sig: z.string() })).max(16),
});

type DsseEnvelope = z.infer<typeof dsseEnvelopeSchema>;

const IN_TOTO = 'application/vnd.in-toto+json';

/** DSSE's pre-authentication encoding. */
function signedBytes(body: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(IN_TOTO)} ${IN_TOTO} ${body.length} `), body]);
}

const keyIdOf = (key: KeyObject): string => sha256Hex(rawKey(key));

/** DSSE allows the standard and the URL-safe alphabet. */
function eitherBase64(text: string): Buffer | null {
  const standard = /[+/]/.test(text) ? text : text.replaceAll('-', '+').replaceAll('_', '/');
  return strictBase64(standard.padEnd(Math.ceil(standard.length / 4) * 4, '='));
}

export function signStatement(body: Buffer, privateKey: KeyObject): DsseEnvelope {
  const sig = sign(null, signedBytes(body), privateKey).toString('base64');
  return {
    payloadType: IN_TOTO,
    payload: body.toString('base64'),
    signatures: [{ keyid: keyIdOf(createPublicKey(privateKey)), sig }],
  };
}

/** The bytes that one of the keys signed. Nothing else in the untrusted envelope may be used. */
export function openStatement({ payloadType, payload, signatures }: DsseEnvelope, keys: VerifierKey[]): Buffer {
  const body = eitherBase64(payload);
  if (payloadType !== IN_TOTO || !body) throw new ProofError('it does not hold an in-toto statement in base64');
  const candidates = signatures.flatMap(({ keyid, sig }) =>
    keys.filter(({ key }) => keyIdOf(key) === keyid).map(({ key }) => ({ key, sig })),
  );
  if (candidates.length === 0) {
    throw new ProofError(
      "it is not signed by any of the given keys. Either they are another ledger's or older than a rotation, or someone else signed it",
    );
  }
  const message = signedBytes(body);
  if (!candidates.every(({ key, sig }) => verify(null, message, key, eitherBase64(sig) ?? Buffer.alloc(0)))) {
    throw new ProofError('its signature is wrong, so it was changed after it was signed');
  }
  return body;
}
