import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { ProbativeError } from '#lib/domain/events';
import { connect, type OpenDatabase } from './database.js';
import type { FolderLock } from './folder-lock.js';

/** The major version of PGlite's Postgres. No other can open the files that it writes. */
export const EMBEDDED_POSTGRES = '19';

type Ask = (request: Uint8Array | null) => Promise<Uint8Array>;

function assertReadable(dataDir: string): void {
  const writtenBy = readFileSync(join(dataDir, 'PG_VERSION'), 'utf8').trim();
  if (writtenBy === EMBEDDED_POSTGRES) return;
  throw new ProbativeError(
    'MISCONFIGURED',
    `${dataDir} was written by Postgres ${writtenBy}, and this version embeds ${EMBEDDED_POSTGRES}. Use a newer Probative.`,
  );
}

/** The driver talks to the thread as it would to a server. */
function socketTo(ask: Ask): Duplex {
  const socket: Duplex = new Duplex({
    read: () => undefined,
    writev(writes, done) {
      ask(Buffer.concat(writes.map(({ chunk }) => chunk as Buffer))).then((reply) => {
        socket.push(reply);
        done();
      }, done);
    },
    final(done) {
      socket.push(null);
      done();
    },
  });
  const ignore = (): void => undefined;
  const open = (): void => process.nextTick(() => socket.emit('connect'));
  return Object.assign(socket, { connect: open, setNoDelay: ignore, ref: ignore, unref: ignore });
}

/**
 * Opens PGlite in a locked folder. Closing it gives up the lock.
 * On a thread of its own it starts while this one loads the server, and a long statement holds up no other work.
 */
export async function openEmbedded(lock: FolderLock): Promise<OpenDatabase> {
  const dataDir = join(lock.folder, 'postgres');
  if (existsSync(dataDir)) assertReadable(dataDir);
  const thread = new Worker(createRequire(import.meta.url).resolve('#pglite-thread'), {
    workerData: dataDir,
    execArgv: [],
  });
  let last = once(thread, 'message');
  await last;

  // One request at a time, and none after a failure of the thread. Only one under way keeps the process alive.
  const ask: Ask = async (request) => {
    last = last.then(() => {
      thread.ref();
      thread.postMessage(request);
      return once(thread, 'message').finally(() => thread.unref());
    });
    return (await last)[0] as Uint8Array;
  };
  thread.unref();
  const login = { user: 'postgres', database: 'postgres', ssl: false };
  const db = connect({ ...login, stream: () => socketTo(ask), max: 1, idleTimeoutMillis: 0 });
  return {
    db,
    async close() {
      await db.destroy();
      await ask(null);
      await thread.terminate();
      lock.release();
    },
  };
}
