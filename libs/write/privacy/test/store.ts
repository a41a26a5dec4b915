import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { createPgConfig } from '@electric-sql/pglite/node-postgres';
import { once } from 'es-toolkit';
import * as policy from '#lib/domain/policy';
import { Config } from '#lib/platform/config';
import { admit } from '#lib/write/intake';
import { connect, DirectLog, ensureShards, Ledger, migrate, Recording } from '#lib/write/ledger';
import { Eraser, Holds, openVault, SealingLog } from '#lib/write/privacy';

const SHARDS = 4;

export class Killed extends Error {}

/** An embedded database, and `start` for as many processes on it as a test wants. */
export async function openTestStore() {
  const folder = mkdtempSync(join(tmpdir(), 'probative-vault-'));
  const pglite = await PGlite.create();
  const db = connect({ ...createPgConfig(pglite), max: 1 });
  await migrate(db);
  await ensureShards(db, SHARDS);
  const [ledger, clear] = [new Ledger(db), new DirectLog(new Recording(db, SHARDS))];
  await clear.append(admit([policy.policyDraft(policy.builtInPolicy)], 'test'));
  const registry = once(async () => policy.registryOf(await ledger.readStream(policy.POLICIES_STREAM)));

  /** A process that is given `statements` dies at the one after them. */
  async function start(statements = Infinity) {
    let left = Infinity;
    const mortal = db.withPlugin({
      transformQuery({ node }) {
        if (left-- <= 0) throw new Killed();
        return node;
      },
      transformResult: async ({ result }) => result,
    });
    const vault = await openVault(mortal, new Config({ PROBATIVE_DATA_DIR: folder }), null);
    left = statements;
    const [own, log] = [
      new Ledger(mortal),
      new SealingLog(new DirectLog(new Recording(mortal, SHARDS)), mortal, vault),
    ];
    const holds = new Holds(own, log, vault);
    const append = (drafts) => log.append(admit(drafts, 'test'), { wait: true });
    return { vault, log, holds, append, eraser: new Eraser(own, log, vault, holds, registry) };
  }

  async function close() {
    await db.destroy();
    await pglite.close();
    rmSync(folder, { recursive: true });
  }
  const appendClear = (drafts) => clear.append(admit(drafts, 'test'));
  return { db, pglite, ledger, registry, start, clear, appendClear, close };
}
