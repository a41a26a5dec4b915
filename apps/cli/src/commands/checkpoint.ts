import { gql } from '#lib/domain/graphql';
import type { CliCommand } from '../command.js';
import { withStore } from '../with-store.js';
import { warnOfWitnesses } from '../witness-warnings.js';

const WITNESS = gql('mutation { checkpoints: witnessCheckpoints { shard size root note } }');

export function addCheckpoint(program: CliCommand): void {
  program
    .command('checkpoint')
    .description('print a signed tree head for each shard, and have the witnesses cosign them; keep them as pins')
    .examples('checkpoint > pinned.txt')
    .action(async (_: unknown, command: CliCommand) => {
      const { checkpoints } = await withStore(command, async (api) => {
        const signed = await api.query(WITNESS);
        await warnOfWitnesses(api);
        return signed;
      });
      command.printResult({ checkpoints }, ...checkpoints.flatMap(({ note }) => note.trimEnd().split('\n')));
    });
}
