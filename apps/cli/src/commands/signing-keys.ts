import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { uniq } from 'es-toolkit';
import { countOf } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import type { CliCommand } from '../command.js';
import { printJson, warn } from '../output.js';
import { withStore } from '../with-store.js';

export function addSigningKeys(keys: CliCommand): void {
  keys
    .command('public')
    .description('print the public signing keys for auditors, the current one first')
    .option('--pem', 'as PEM, in place of signed-note verifier keys')
    .addOption(new Option('--shards', "under each shard's own name, as some witnesses need them").conflicts('pem'))
    .examples('keys public > operator.key')
    .action(async ({ pem, shards }: { pem?: boolean; shards?: boolean }, command: CliCommand) => {
      const { signingKeys } = await withStore(command, (api) =>
        api.query(gql('{ signingKeys { verifierKey pem current shardKeys } }')),
      );
      command.printResult(
        { signingKeys },
        ...(pem
          ? uniq(signingKeys.map((key) => key.pem.trimEnd())).flatMap((block) => block.split('\n'))
          : signingKeys.flatMap((key) => (shards ? key.shardKeys : key.verifierKey))),
      );
    });
  keys
    .command('rotate')
    .description('create the signing key, or replace it; earlier exports still verify')
    .option('--if-none', 'do nothing if there is a signing key')
    .examples('keys rotate')
    .action(async ({ ifNone }: { ifNone?: boolean }, command: CliCommand) => {
      const { rotateSigningKey, signingKeyPath } = await import('#lib/deliver/exports');
      const file = signingKeyPath(command.localConfig());
      if (ifNone && existsSync(file)) {
        if (command.globals.json) printJson(null);
        else warn(`${file} already exists, so no key was created.`);
        return;
      }
      const earlierKeys = rotateSigningKey(file).publicKeys.length - 1;
      command.printResult(
        { file, earlierKeys },
        `Wrote a new signing key to ${file}, with ${countOf(earlierKeys, 'earlier public key')}. Give auditors \`probative keys public\` again.`,
      );
    });
}
