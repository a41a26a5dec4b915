import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { ProbativeError } from '#lib/domain/events';
import type { Config } from '#lib/platform/config';
import {
  destroyErasedKeys,
  masterAfter,
  masterKeyFault,
  readMasterKeys,
  useMasterKeys,
  writeMasterKeys,
  type Database,
} from '#lib/write/ledger';
import { currentMaster } from './key-rows.js';
import { fetchKeys, type KeyTopic } from './key-topic.js';
import { Vault } from './vault.js';

const EMBEDDED_MASTER_FILE = 'speech.key';

export const MAKE_MASTER_KEY =
  'Set PROBATIVE_SPEECH_KEY_FILE to a new path for every service, and run `probative keys rotate-speech`.';

export const masterFileOf = ({ speechKeyFile, mode, dataDir }: Config): string | undefined =>
  speechKeyFile ?? (mode === 'embedded' ? join(dataDir, EMBEDDED_MASTER_FILE) : undefined);

export const createMasterFile = (path: string): void => writeMasterKeys(path, [masterAfter(undefined)]);

export const isSealing = async (db: Database): Promise<boolean> => (await currentMaster(db)) !== null;

export const missingMasterKey = (): ProbativeError =>
  masterKeyFault('This store holds sealed speech, and its master key is missing.');

export function requireVault(vault: Vault | null | undefined): Vault {
  if (vault) return vault;
  throw new ProbativeError('MISCONFIGURED', `This server has no master key, so it seals nothing. ${MAKE_MASTER_KEY}`);
}

async function assertOpens(db: Database, path: string): Promise<void> {
  const held = readMasterKeys(path).map(({ id }) => id);
  const { rows } = await sql<{ id: string }>`
    select id from vault.master_keys m where id <> all(${held}::text[])
      and (id = (select max(id) from vault.master_keys) or exists (select from vault.data_keys where master = m.id))`.execute(
    db,
  );
  if (rows[0])
    throw masterKeyFault(
      `This store's speech is sealed under the master key ${rows[0].id}, and ${path} holds ${held.join(', ')}.`,
    );
}

/** Null for a server with no master key. Erasures that a restored vault has missed are applied before it returns. */
export async function openVault(db: Database, config: Config, topic: KeyTopic | null): Promise<Vault | null> {
  if (topic) await fetchKeys(db, topic);
  const path = masterFileOf(config);
  if (path === undefined || !existsSync(path)) {
    if (await isSealing(db)) throw missingMasterKey();
    if (path === undefined) return null;
    if (config.speechKeyFile !== undefined)
      throw masterKeyFault(`There is no file ${path}. \`probative keys rotate-speech\` makes it.`);
    createMasterFile(path);
  }
  await assertOpens(db, path);
  useMasterKeys(path);
  await destroyErasedKeys(db);
  return new Vault(db, path, topic, config.mode === 'embedded');
}
