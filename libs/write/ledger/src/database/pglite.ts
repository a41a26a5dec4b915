import type { PGlite } from '@electric-sql/pglite';
import { fsyncSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { syncPath } from './durable-file.js';

/** The part of Emscripten's file system that is needed to make it sync. */
interface NodeFileSystem {
  realPath: (node: unknown) => string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

/** Built beside its place and then renamed, so that a kill during the first start leaves no half-made database. */
export async function createPglite(dataDir: string): Promise<void> {
  const { PGlite } = await import('@electric-sql/pglite');
  const unfinished = `${dataDir}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create({ dataDir: unfinished })).close();
  for (const entry of readdirSync(unfinished, { recursive: true, encoding: 'utf8' })) syncPath(join(unfinished, entry));
  renameSync(unfinished, dataDir);
  syncPath(dirname(dataDir));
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
