import { existsSync } from 'node:fs';
import { countOf } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import type { Config } from '#lib/platform/config';
import type { CliCommand } from '../command.js';
import { claimFolder } from '../folder-server.js';
import { progress } from '../output.js';
import { withStore } from '../with-store.js';

const ROTATE = gql('mutation { rotation: rotateSpeechKey { master keys } }');

export function addSpeechKey(keys: CliCommand): void {
  keys
    .command('rotate-speech')
    .description('create the master key that seals speech, or replace it, which makes earlier erasures final')
    .option('--if-none', 'do nothing if there is a master key')
    .examples('keys rotate-speech')
    .action(run);
}

/** A new key in place of a mislaid one would open nothing. */
async function assertNeverSealed(config: Config): Promise<void> {
  const [{ openDatabase }, { migrate }] = await Promise.all([import('#app/server'), import('#lib/write/ledger')]);
  const { isSealing, missingMasterKey } = await import('#lib/write/privacy');
  const claim = config.mode === 'embedded' ? await claimFolder(config.dataDir) : undefined;
  const { db, close } = await openDatabase(config, claim?.lock ?? null);
  if (
    await migrate(db)
      .then(() => isSealing(db))
      .finally(close)
  )
    throw missingMasterKey();
}

async function run({ ifNone }: { ifNone?: boolean }, command: CliCommand): Promise<void> {
  const { createMasterFile, masterFileOf } = await import('#lib/write/privacy');
  const config = command.url && !ifNone ? null : command.localConfig();
  const file = config && masterFileOf(config);
  if (config && file && !existsSync(file)) {
    await assertNeverSealed(config);
    createMasterFile(file);
    command.printResult(
      { created: file },
      `Wrote a master key to ${file}. Without it no speech can be read, so keep a copy apart from the backups.`,
    );
  } else if (file && ifNone) {
    command.printResult({ created: null }, `${file} already exists, so no key was created.`);
  } else {
    progress('Wrapping the data keys anew');
    const { rotation } = await withStore(command, (api) => api.query(ROTATE));
    command.printResult(
      rotation,
      `Wrapped ${countOf(rotation.keys, 'data key')} under the new master key ${rotation.master}.`,
      'Take a new backup, and copy the key file. Then destroy every copy of the old key, which makes earlier erasures final.',
    );
  }
}
