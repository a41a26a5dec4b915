import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, ProbativeError, sha256Hex } from '#lib/domain/events';
import { checkpointText, parseCheckpoint, type Checkpoint } from '#lib/domain/proofs';
import type { Config } from '#lib/platform/config';
import { tryLockFolder, writeDurably } from '#lib/write/ledger';
import { signingKeyPath } from './signing-keys.js';

const LOCK_WAIT_MS = 10_000;

const unusable = (path: string, cause: unknown): ProbativeError =>
  new ProbativeError(
    'MISCONFIGURED',
    `Cannot keep the signed checkpoints in ${path}: ${messageOf(cause)}. Set PROBATIVE_CHECKPOINTS_DIR to a folder that can be written, and that is not restored with the database.`,
    { cause },
  );

/** The last checkpoints that were signed under each origin, where a restore of the database does not reach them. */
export class CheckpointFolder {
  private constructor(private readonly path: string) {}

  /** Null for a process that has neither the setting nor a signing key. */
  static of(config: Config): CheckpointFolder | null {
    if (config.checkpointsDir !== undefined) return new CheckpointFolder(config.checkpointsDir);
    const signs = config.signingKeyFile !== undefined || config.mode === 'embedded';
    return signs ? new CheckpointFolder(join(dirname(signingKeyPath(config)), 'signed-checkpoints')) : null;
  }

  read(origin: string): Checkpoint[] {
    try {
      return readFileSync(this.fileOf(origin), 'utf8')
        .split(/(?<=\n)\n/)
        .map(parseCheckpoint);
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw unusable(this.fileOf(origin), error);
    }
  }

  write(origin: string, checkpoints: Checkpoint[]): void {
    const textOf = (all: Checkpoint[]): string => all.map(checkpointText).join('\n');
    if (textOf(this.read(origin)) === textOf(checkpoints)) return;
    try {
      writeDurably(this.fileOf(origin), textOf(checkpoints));
    } catch (error) {
      throw unusable(this.path, error);
    }
  }

  /** Two copies of one database share no lock of their own. Gives the function that releases it. */
  async lock(): Promise<() => void> {
    try {
      for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline;) {
        const lock = tryLockFolder(this.path);
        if (lock) return lock.release;
        await sleep(10);
      }
    } catch (error) {
      throw unusable(this.path, error);
    }
    throw new ProbativeError(
      'UNAVAILABLE',
      `Another process has been signing in ${this.path} for too long. Try again.`,
    );
  }

  private fileOf(origin: string): string {
    return join(this.path, `${sha256Hex(origin).slice(0, 32)}.txt`);
  }
}
