import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProbativeError } from '#lib/domain/events';
import type { FolderLock } from '#lib/write/ledger';
import { progress } from './output.js';
import { allowForPglite } from './tune-v8.js';

/** How to reach the server that holds a data folder. */
export interface FolderServer {
  url: string;
  /** Whoever can read it could as well read the database beside it. */
  key: string;
}

const WAIT_MS = 10 * 60_000;
const noticePath = (folder: string): string => join(folder, 'server.json');

export function announceServer(folder: string, server: FolderServer): void {
  writeFileSync(`${noticePath(folder)}.new`, JSON.stringify(server), { mode: 0o600 });
  renameSync(`${noticePath(folder)}.new`, noticePath(folder));
}

export function withdrawServer(folder: string): void {
  rmSync(noticePath(folder), { force: true });
}

function announcedServer(folder: string): FolderServer | null {
  try {
    return JSON.parse(readFileSync(noticePath(folder), 'utf8')) as FolderServer;
  } catch {
    return null;
  }
}

/** Takes the folder, or finds the server that holds it. Another command that holds it is waited for. */
export async function claimFolder(
  folder: string,
): Promise<{ lock: FolderLock; server?: never } | { lock?: never; server: FolderServer }> {
  const { tryLockFolder } = await import('#lib/write/ledger');
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline;) {
    const lock = tryLockFolder(folder);
    if (lock) {
      // A killed server leaves its notice behind.
      withdrawServer(folder);
      allowForPglite();
      return { lock };
    }
    const server = announcedServer(folder);
    if (server) return { server };
    progress(`Waiting for another command to finish with ${folder}`);
    await sleep(200);
  }
  throw new ProbativeError('CONFLICT', `Another command has held ${folder} for ten minutes. Wait for it, or stop it.`);
}
