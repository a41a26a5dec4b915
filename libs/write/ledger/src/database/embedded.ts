import type { PGlite } from '@electric-sql/pglite';
import { existsSync, fsyncSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ProbativeError } from '#lib/domain/events';
import { connect, type OpenDatabase } from './database.js';
import { syncPath } from './durable-file.js';
import type { FolderLock } from './folder-lock.js';

/** The major version of PGlite's Postgres. No other can open the files that it writes. */
export const EMBEDDED_POSTGRES = '19';

/** The part of Emscripten's file system that is needed to make it sync. */
interface NodeFileSystem {
  realPath: (node: unknown) => string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

/** Opens PGlite in a locked folder. Closing it gives up the lock. */
export async function openEmbedded(lock: FolderLock): Promise<OpenDatabase> {
  const { PGlite } = await import('@electric-sql/pglite');
  const { createPgConfig } = await import('@electric-sql/pglite/node-postgres');
  const dataDir = join(lock.folder, 'postgres');

  if (!existsSync(dataDir)) {
    // Built beside its place and then renamed, so that a kill during the first start leaves no half-made database.
    const unfinished = `${dataDir}.new`;
    rmSync(unfinished, { recursive: true, force: true });
    await (await PGlite.create({ dataDir: unfinished })).close();
    for (const entry of readdirSync(unfinished, { recursive: true, encoding: 'utf8' }))
      syncPath(join(unfinished, entry));
    renameSync(unfinished, dataDir);
    syncPath(lock.folder);
  }

  const writtenBy = readFileSync(join(dataDir, 'PG_VERSION'), 'utf8').trim();
  if (writtenBy !== EMBEDDED_POSTGRES) {
    throw new ProbativeError(
      'MISCONFIGURED',
      `${dataDir} was written by Postgres ${writtenBy}, and this version embeds ${EMBEDDED_POSTGRES}. Use a newer Probative.`,
    );
  }

  const pglite = await openDurablePglite(dataDir);
  const db = connect(Object.assign(createPgConfig(pglite), { max: 1, idleTimeoutMillis: 0 }));
  return {
    db,
    async close() {
      await db.destroy();
      await pglite.close();
      lock.release();
    },
  };
}

/** As shipped, PGlite never calls fsync, so a power cut could lose acknowledged events. */
export async function openDurablePglite(dataDir: string): Promise<PGlite> {
  const { PGlite } = await import('@electric-sql/pglite');
  const startParams = [...PGlite.defaultStartParams.filter((flag) => flag !== '-F'), '-c', 'wal_sync_method=fsync'];
  const pglite = await PGlite.create({ dataDir, startParams });
  enableFsync(pglite);
  return pglite;
}

function enableFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd === undefined) syncPath(NODEFS.realPath(node));
    else fsyncSync(nfd);
    return 0;
  };
}
