import type * as Server from '#app/server';
import type { FolderLock, OpenDatabase } from '#lib/write/ledger';

/** The server's code, and the database of a locked folder. Each takes about a second, so they start together. */
export async function loadServer(lock: FolderLock | undefined): Promise<[OpenDatabase | undefined, typeof Server]> {
  const { openEmbedded } = await import('#lib/write/ledger');
  return Promise.all([lock && openEmbedded(lock), import('#app/server')]);
}
