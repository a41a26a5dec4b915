import { createPrivateKey, createPublicKey, generateKeyPairSync, randomBytes, type KeyObject } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, originSchema, ProbativeError, sha256Hex } from '#lib/domain/events';
import {
  cosign,
  formatVerifierKey,
  judgeWitnessRequest,
  logName,
  parseCheckpoint,
  type NamedKey,
  type Offered,
  type SignedCheckpoint,
} from '#lib/domain/proofs';
import { tryLockFolder, writeDurably, type FolderLock } from '#lib/write/ledger';

const identitySchema = z.object({
  name: originSchema,
  privateKey: z.string().transform((pem) => createPrivateKey(pem)),
});

export interface WitnessReply {
  status: number;
  body: string;
  /** Where a checkpoint that did not extend the last one is kept. */
  keptAt?: string;
}

function newIdentity(name = `witness.local/${randomBytes(8).toString('hex')}`): string {
  const privateKey = generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' });
  return JSON.stringify({ name, privateKey });
}

const fileNameOf = (text: string): string => `${sha256Hex(text).slice(0, 32)}.txt`;

/** A witness and its folder. `answer` never waits, so checking the old size and storing the new one are one step. */
export class Cosigner {
  readonly verifierKey: string;
  private readonly name: string;
  private readonly privateKey: KeyObject;
  private readonly latest = new Map<string, SignedCheckpoint>();

  private constructor(
    private readonly lock: FolderLock,
    private readonly logKeys: NamedKey[],
    name: string | undefined,
  ) {
    const [identityFile, folder] = [this.path('identity.json'), this.path('checkpoints')];
    if (!existsSync(identityFile)) {
      // First, so that a key never exists without its memory.
      writeDurably(join(folder, '.keep'), '');
      writeDurably(identityFile, newIdentity(name));
    }
    ({ name: this.name, privateKey: this.privateKey } = identitySchema.parse(
      JSON.parse(readFileSync(identityFile, 'utf8')),
    ));
    if ((name ?? this.name) !== this.name) throw new Error(`its witness is named ${this.name}`);
    this.verifierKey = formatVerifierKey(this.name, createPublicKey(this.privateKey), 'witness');
    writeDurably(this.path('witness.key'), `${this.verifierKey}\n`);
    for (const file of readdirSync(folder).filter((each) => each.endsWith('.txt'))) {
      const note = readFileSync(join(folder, file), 'utf8');
      const checkpoint = parseCheckpoint(note);
      this.latest.set(logName(checkpoint), { ...checkpoint, note });
    }
  }

  /** Creates the witness's key at the first start. */
  static open(folder: string, logKeys: NamedKey[], name?: string): Cosigner {
    const lock = tryLockFolder(folder);
    if (!lock) throw new ProbativeError('CONFLICT', `Another process is using ${folder}. Pass another --data-dir.`);
    try {
      return new Cosigner(lock, logKeys, name);
    } catch (cause) {
      lock.release();
      throw new ProbativeError(
        'MISCONFIGURED',
        `Cannot use the witness's folder ${folder}: ${messageOf(cause)}. A witness that has lost its checkpoints must start again in a new folder, with a new key.`,
        { cause },
      );
    }
  }

  answer(request: string): WitnessReply {
    const verdict = judgeWitnessRequest(request, this.logKeys, (log) => this.latest.get(log));
    const { status } = verdict;
    if (status === 409) return { status, body: `${verdict.size}\n` };
    if (status === 422) return { status, body: `${verdict.message}\n`, keptAt: this.keepRefused(verdict.offered) };
    if (status !== 200) return { status, body: `${verdict.message}\n` };
    const { checkpoint, text, note } = verdict.offered;
    const log = logName(checkpoint);
    // Before the write, which may take effect though it fails.
    this.latest.set(log, { ...checkpoint, note });
    writeDurably(this.path('checkpoints', fileNameOf(log)), note);
    return { status, body: cosign(text, this.name, this.privateKey, Date.now()) };
  }

  close(): void {
    this.lock.release();
  }

  /** With the checkpoint that it contradicts. Only the log can make a new one, so strangers cannot fill the disk. */
  private keepRefused({ checkpoint, text, note }: Offered): string {
    const path = this.path('refused', fileNameOf(text));
    if (!existsSync(path)) writeDurably(path, `${this.latest.get(logName(checkpoint))?.note ?? ''}${note}`);
    return path;
  }

  private path(...parts: string[]): string {
    return join(this.lock.folder, ...parts);
  }
}
