import { describeRestore } from '#lib/domain/events';
import { gql, RESTORE } from '#lib/domain/graphql';
import type { CliCommand } from '../command.js';
import { withStore } from '../with-store.js';

const RESUME = gql(
  `mutation ($origin: String!, $reason: String!, $force: Boolean! = false) {
    restore: resumeLedger(origin: $origin, reason: $reason, force: $force) { ...Restore } }`,
  [RESTORE],
);

export function addResume(program: CliCommand): void {
  program
    .command('resume')
    .description('record that signed events were lost in a restore, and go on under a new origin')
    .requiredOption('--origin <name>', 'a name that this ledger has never had')
    .requiredOption('--reason <text>', 'what happened; every auditor is shown it')
    .option('--force', "also when only a witness, or an auditor's pins, show the loss")
    .examples('resume --origin example.org/evidence-2 --reason "Disk failed; restored the backup of 3 May"')
    .action(async (options: { origin: string; reason: string; force?: boolean }, command: CliCommand) => {
      const { restore } = await withStore(command, (api) => api.query(RESUME, options));
      command.printResult(
        restore,
        describeRestore(restore),
        'Give auditors and witnesses `probative keys public` again, and have the lost evidence sent again.',
      );
    });
}
