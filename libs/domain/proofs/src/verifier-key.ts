import { createPublicKey, type KeyObject } from 'node:crypto';
import { findAll, lineAt, tidied, unwrapped, wrappedBase64 } from './pasted-text.js';
import { ProofError } from './proof-error.js';
import { sha256 } from './sha256.js';

/** An Ed25519 public key. One read from PEM has no name, and then stands for any name. */
export interface VerifierKey {
  name: string | null;
  key: KeyObject;
}

/** C2SP's type bytes. They keep a cosignature from being taken for a log's signature. */
const KEY_TYPES = { log: 0x01, witness: 0x04 };
export type KeyRole = keyof typeof KEY_TYPES;

/** What an origin or a witness may be called. */
export const KEY_NAME = /^[!-*,-~]{1,150}$/;

export function rawKey(key: KeyObject): Buffer {
  return Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url');
}

const typedKey = (key: KeyObject, role: KeyRole): Buffer => Buffer.concat([Buffer.of(KEY_TYPES[role]), rawKey(key)]);

/** C2SP signed-note: the first 4 bytes of SHA-256(name, newline, type, key). */
export function noteKeyId(name: string, key: KeyObject, role: KeyRole = 'log'): Buffer {
  return sha256(Buffer.concat([Buffer.from(`${name}\n`), typedKey(key, role)])).subarray(0, 4);
}

export function formatVerifierKey(name: string, key: KeyObject, role: KeyRole = 'log'): string {
  return `${name}+${noteKeyId(name, key, role).toString('hex')}+${typedKey(key, role).toString('base64')}`;
}

/** Null unless the text is exactly how those bytes are written: Node's own decoder skips what it does not know. */
export function strictBase64(text: string): Buffer | null {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text ? bytes : null;
}

// A key in the middle of a sentence is refused, since the sentence may say not to use it.
const NOTE_KEY = new RegExp(`^["'\`]?([^+\\s]+)\\+([0-9a-f]{8})\\+(${wrappedBase64(44)})["'\`]?$`, 'gim');
const PEM_KEY = /-----BEGIN PUBLIC KEY-----([\w\s+/=]+)-----END PUBLIC KEY-----/g;
const ANY_KEY = new RegExp(`${NOTE_KEY.source}|${PEM_KEY.source}`, 'gim');
const EXPECTED = 'an Ed25519 verifier key (NAME+ID+KEY)';

function parseNoteKey([, name = '', id = '', encoded = '']: string[], line: number, role: KeyRole): VerifierKey {
  const bytes = strictBase64(unwrapped(encoded));
  const [found] = Object.entries(KEY_TYPES).find(([, type]) => type === bytes?.[0]) ?? [];
  if (bytes?.length !== 33 || !found) throw new ProofError(`line ${line} is not ${EXPECTED}`);
  if (found !== role) throw new ProofError(`line ${line} is the key of a ${found}, and that of a ${role} is needed`);
  const key = createPublicKey({
    format: 'jwk',
    key: { kty: 'OKP', crv: 'Ed25519', x: bytes.subarray(1).toString('base64url') },
  });
  if (noteKeyId(name, key, role).toString('hex') !== id.toLowerCase())
    throw new ProofError(`the id on line ${line} does not belong to its name and key`);
  return { name, key };
}

function parsePem(encoded: string): VerifierKey {
  try {
    const key = createPublicKey({ key: Buffer.from(encoded, 'base64'), format: 'der', type: 'spki' });
    if (key.asymmetricKeyType === 'ed25519') return { name: null, key };
  } catch {
    // Reported below, as a key of another kind is.
  }
  throw new ProofError('a PEM block is not an Ed25519 public key');
}

/** Verifier keys, one a line, or public keys in PEM. */
export function parseVerifierKeys(given: string, role: KeyRole = 'log'): VerifierKey[] {
  if (given.includes('PRIVATE KEY')) throw new ProofError('this is a private key; only the public one is needed');
  const text = tidied(given);
  const keys = findAll(text, ANY_KEY, /\+[0-9a-f]{8}\+/i, EXPECTED).map((match) =>
    match[4] === undefined ? parseNoteKey(match, lineAt(text, match.index), role) : parsePem(match[4]),
  );
  if (keys.length === 0) throw new ProofError('it holds no key');
  return keys;
}

export interface NamedKey extends VerifierKey {
  name: string;
}

/** For where a key's name says whose it is. */
export function parseNamedKeys(text: string, role: KeyRole): NamedKey[] {
  return parseVerifierKeys(text, role).map(({ name, key }) => {
    if (name === null) throw new ProofError(`a key in PEM has no name, so give ${EXPECTED}`);
    return { name, key };
  });
}
