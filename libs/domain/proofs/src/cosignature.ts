import { createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { signatureLine, type Note } from './note.js';
import { ProofError } from './proof-error.js';
import { noteKeyId, type NamedKey } from './verifier-key.js';

// C2SP tlog-cosignature, in its Ed25519 form.

const TIME_BYTES = 8;
/** The end of the year 9999, after which times no longer sort as text. */
const LAST_SECOND = 253_402_300_799n;

export interface Cosignature {
  /** By the witness's clock, in whole seconds. */
  at: string;
  line: string;
}

const messageOf = (text: string, seconds: bigint): Buffer => Buffer.from(`cosignature/v1\ntime ${seconds}\n${text}`);

/** The line by which a witness says that it had seen a checkpoint at a time. */
export function cosign(text: string, name: string, privateKey: KeyObject, nowMs: number): string {
  const [seconds, time] = [BigInt(Math.floor(nowMs / 1000)), Buffer.alloc(TIME_BYTES)];
  time.writeBigUInt64BE(seconds);
  return signatureLine({
    name,
    keyId: noteKeyId(name, createPublicKey(privateKey), 'witness'),
    signature: Buffer.concat([time, sign(null, messageOf(text, seconds), privateKey)]),
  });
}

/** One witness's cosignatures of a note. Lines of other keys are ignored, and a bad one of this key is refused. */
export function cosignaturesBy({ name, key }: NamedKey, { text, signatures }: Note): Cosignature[] {
  return signatures
    .filter((each) => each.name === name && each.keyId.equals(noteKeyId(name, key, 'witness')))
    .map((each) => {
      const seconds = each.signature.length > TIME_BYTES ? each.signature.readBigUInt64BE() : 0n;
      if (!verify(null, messageOf(text, seconds), key, each.signature.subarray(TIME_BYTES)))
        throw new ProofError(`the cosignature of ${name} is wrong`);
      // Zero stands for no time at all.
      if (seconds === 0n || seconds > LAST_SECOND) throw new ProofError(`the cosignature of ${name} gives no time`);
      return { at: new Date(Number(seconds) * 1000).toISOString(), line: signatureLine(each) };
    });
}
