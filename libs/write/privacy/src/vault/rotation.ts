import { sql } from 'kysely';
import { codeOf } from '#lib/domain/events';
import { MASTER_KEY_ROTATED, privacyDraft } from '#lib/domain/policy';
import { admit } from '#lib/write/intake';
import {
  bytesArray,
  Ledger,
  masterAfter,
  masterKeyFault,
  readMasterKeys,
  unwrapKey,
  uuidArray,
  wrapKey,
  writeMasterKeys,
  type Database,
  type DataKey,
  type EventLog,
} from '#lib/write/ledger';
import { currentMaster } from './key-rows.js';
import { idsOf, keyRows, publishAllKeys } from './key-topic.js';
import type { Vault } from './vault.js';

const FILE_LOCK = 0x73706368;
const STILL_REFERENCED = '23503';

/** Two rotations that rewrote the file at once could each drop the other's key. */
function withFileLock<Result>(db: Database, work: (tx: Database) => Result | Promise<Result>): Promise<Result> {
  return db.transaction().execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(${FILE_LOCK})`.execute(tx);
    return work(tx);
  });
}

async function rewrap(db: Database, master: string): Promise<number> {
  let count = 0;
  for await (const rows of keyRows(db, sql`master < ${master}`)) {
    const keys = rows.map(unwrapKey) as DataKey[];
    // A key that was erased meanwhile has no master, and stays erased.
    await sql`
      update vault.data_keys k set master = ${master}, wrapped = given.wrapped, published = false
      from unnest(${uuidArray(idsOf(keys))}, ${bytesArray(keys.map((key) => wrapKey(key, master)))}) as given (id, wrapped)
      where k.id = given.id and k.master < ${master}`.execute(db);
    count += keys.length;
  }
  return count;
}

/** False if a writer made a key under one of them just before the new one came. */
async function retireBefore(db: Database, master: string): Promise<boolean> {
  try {
    await sql`delete from vault.master_keys where id < ${master}`.execute(db);
    return true;
  } catch (error) {
    if (codeOf(error) === STILL_REFERENCED) return false;
    throw error;
  }
}

export interface Rotation {
  master: string;
  keys: number;
}

/**
 * Wraps every living key under a new master, and only then takes the earlier ones out of the file. A rotation that was
 * cut short leaves them all in it, and the next one starts over with yet another.
 */
export async function rotateMasterKey(vault: Vault, log: EventLog, submitter: string): Promise<Rotation> {
  const { db, masterFile, topic } = vault;
  const sizes = await new Ledger(db).cursor();
  const master = await withFileLock(db, async (tx) => {
    const earlier = readMasterKeys(masterFile);
    const current = await currentMaster(tx);
    if (current !== null && !earlier.some(({ id }) => id === current))
      throw masterKeyFault(`Nothing was rotated: ${masterFile} lacks the present master key, ${current}.`);
    const next = masterAfter(earlier.at(-1));
    writeMasterKeys(masterFile, [...earlier, next]);
    await sql`insert into vault.master_keys values (${next.id})`.execute(tx);
    return next.id;
  });
  let keys = await rewrap(db, master);
  while (!(await retireBefore(db, master))) keys += await rewrap(db, master);
  if (topic) await publishAllKeys(db, topic);
  await withFileLock(db, () =>
    writeMasterKeys(
      masterFile,
      readMasterKeys(masterFile).filter(({ id }) => id >= master),
    ),
  );
  await log.append(admit([privacyDraft(MASTER_KEY_ROTATED, master, { master, sizes })], submitter), { wait: true });
  return { master, keys };
}
