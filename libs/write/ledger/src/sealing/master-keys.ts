import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, ProbativeError, sha256Hex } from '#lib/domain/events';
import { writeDurably } from '../database/durable-file.js';
import { decrypt, encrypt, KEY_BYTES } from './cipher.js';
import { DataKey } from './data-key.js';

/** A data key as the vault holds it. The last two are null once it is erased. */
export interface WrappedKey {
  id: string;
  master: string | null;
  wrapped: Buffer | null;
}

export interface MasterKey {
  /** Its generation and its fingerprint, so that a later key sorts after an earlier one. */
  id: string;
  secret: Buffer;
}

const LINE = /^probative-speech-key (\d{6}) ([\w-]{43})$/;

const masterOf = (generation: string, secret: Buffer): MasterKey => ({
  id: `${generation}-${sha256Hex(secret).slice(0, 16)}`,
  secret,
});

export const masterAfter = (last: MasterKey | undefined): MasterKey =>
  masterOf(String(parseInt(last?.id ?? '0') + 1).padStart(6, '0'), randomBytes(KEY_BYTES));

export const masterKeyFault = (cause: string): ProbativeError =>
  new ProbativeError('MISCONFIGURED', `${cause} Check PROBATIVE_SPEECH_KEY_FILE. See docs/privacy.md#the-master-key.`);

/** Oldest first. It holds more than one only during a rotation. */
export function readMasterKeys(path: string): MasterKey[] {
  try {
    const lines = readFileSync(path, 'utf8').trim().split('\n');
    return lines.map((line) => {
      const [, generation, secret] = LINE.exec(line.trim()) ?? [];
      if (generation && secret) return masterOf(generation, Buffer.from(secret, 'base64url'));
      throw new Error('it is not what `probative keys rotate-speech` writes');
    });
  } catch (error) {
    throw masterKeyFault(`Cannot use the master key file: ${messageOf(error)}.`);
  }
}

/** Atomic and durable, since speech is sealed under it as soon as this returns. */
export function writeMasterKeys(path: string, keys: MasterKey[]): void {
  const lines = keys.map(
    ({ id, secret }) => `probative-speech-key ${id.slice(0, 6)} ${secret.toString('base64url')}\n`,
  );
  try {
    writeDurably(path, lines.join(''));
  } catch (error) {
    throw masterKeyFault(`Cannot write the master key file: ${messageOf(error)}.`);
  }
}

/** By file. They belong to the process, so that whatever can read the ledger opens events in one way. */
const loaded = new Map<string, MasterKey[]>();

/** The file is read when a key is first needed, and again whenever the vault names one that is not known. */
export function useMasterKeys(path: string): void {
  loaded.set(path, []);
}

function masterSecret(id: string): Buffer {
  const find = (): MasterKey | undefined => [...loaded.values()].flat().find((key) => key.id === id);
  for (const path of find() ? [] : loaded.keys()) loaded.set(path, readMasterKeys(path));
  const found = find();
  if (found) return found.secret;
  throw new ProbativeError('UNAVAILABLE', masterKeyFault(`This process lacks the master key ${id}.`).message);
}

export const wrapKey = ({ id, secret }: DataKey, master: string): Buffer => encrypt(masterSecret(master), id, secret);

/** Null for a key that is erased. */
export function unwrapKey({ id, master, wrapped }: WrappedKey): DataKey | null {
  if (master === null || wrapped === null) return null;
  const secret = decrypt(masterSecret(master), id, wrapped);
  if (secret) return new DataKey(id, secret);
  throw new ProbativeError('CONFLICT', `The data key ${id} has been altered. Restore the vault from a backup.`);
}
