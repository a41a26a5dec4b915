import { createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { ProofError } from './proof-error.js';
import { noteKeyId, strictBase64, type VerifierKey } from './verifier-key.js';

// C2SP signed-note.

const MAX_SIGNATURES = 100;

export interface NoteSignature {
  name: string;
  keyId: Buffer;
  signature: Buffer;
}

/** A note that has been taken apart, and not yet checked. */
export interface Note {
  text: string;
  signatures: NoteSignature[];
}

export function signatureLine({ name, keyId, signature }: NoteSignature): string {
  return `— ${name} ${Buffer.concat([keyId, signature]).toString('base64')}\n`;
}

/** The line by which a log signs a text. */
export function signText(text: string, name: string, privateKey: KeyObject): string {
  const keyId = noteKeyId(name, createPublicKey(privateKey));
  return signatureLine({ name, keyId, signature: sign(null, Buffer.from(text), privateKey) });
}

export function signNote(text: string, name: string, privateKey: KeyObject): string {
  return `${text}\n${signText(text, name, privateKey)}`;
}

export function parseNote(note: string): Note {
  // The text may hold blank lines of its own, so the last one is the divider.
  const divider = note.lastIndexOf('\n\n');
  if (divider === -1 || !note.endsWith('\n') || /[^\n\P{Cc}]/u.test(note))
    throw new ProofError('it is not a signed note');
  const lines = note.slice(divider + 2, -1).split('\n');
  if (lines.length > MAX_SIGNATURES) throw new ProofError('it has too many signatures');
  const signatures = lines.map((line) => {
    const [, name = '', encoded = ''] = /^— ([^\s+]+) (\S+)$/.exec(line) ?? [];
    const bytes = strictBase64(encoded);
    if (!bytes || bytes.length < 5) throw new ProofError('a signature line is malformed');
    return { name, keyId: bytes.subarray(0, 4), signature: bytes.subarray(4) };
  });
  return { text: note.slice(0, divider + 1), signatures };
}

/** Unknown keys are ignored; a bad signature from a known one is refused. */
export function checkSignatures({ text, signatures }: Note, keys: VerifierKey[]): void {
  let trusted = false;
  for (const { name, keyId, signature } of signatures) {
    const known = keys.find((key) => (key.name ?? name) === name && noteKeyId(name, key.key).equals(keyId));
    if (known && !verify(null, Buffer.from(text), known.key, signature)) throw new ProofError('its signature is wrong');
    trusted ||= known !== undefined;
  }
  if (!trusted) throw new ProofError('it is not signed by any of the given keys');
}

/** The signed text of an untrusted note. */
export function openNote(note: string, keys: VerifierKey[]): string {
  const parsed = parseNote(note);
  checkSignatures(parsed, keys);
  return parsed.text;
}
