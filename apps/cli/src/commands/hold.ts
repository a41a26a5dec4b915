import { allNodes, HOLDS_QUERY, PLACE_HOLD_MUTATION, RELEASE_HOLD_MUTATION } from '#lib/domain/graphql';
import { holdsPage } from '#lib/domain/pages';
import type { CliCommand } from '../command.js';
import { withStore } from '../with-store.js';

interface Options {
  session?: string[];
  subject?: string;
  actor?: string;
  reason: string;
}

export function addHold(program: CliCommand): void {
  const holds = program
    .command('hold')
    .description('keep calls from being erased, by a person or by retention')
    .examples('hold place --actor acme --reason "Dispute 2027-03"', 'hold', 'hold release HOLD_ID');
  holds
    .command('list', { isDefault: true })
    .description('the holds that stand, oldest first')
    .option('--all', 'those that are released too')
    .action(async ({ all }: { all?: boolean }, command: CliCommand) => {
      const every = await withStore(command, (api) => allNodes(api.query, HOLDS_QUERY, {}));
      const listed = every.filter(({ releasedAt }) => all === true || releasedAt === null);
      command.printResultPage({ holds: listed }, holdsPage(listed));
    });
  holds
    .command('place')
    .description('place a hold')
    .option('--session <ids...>', 'on these calls')
    .option('--subject <reference>', 'on the calls that are sent with this subject_ref, later ones too')
    .option('--actor <id>', "on this actor's calls, later ones too")
    .requiredOption('--reason <text>', 'why; it is kept for ever, in the clear')
    .action(async ({ session: sessions, ...options }: Options, command: CliCommand) => {
      const { hold } = await withStore(command, (api) => api.query(PLACE_HOLD_MUTATION, { sessions, ...options }));
      command.printResultPage(hold, holdsPage([hold]));
    });
  holds
    .command('release')
    .description('end a hold')
    .argument('<hold>', "the hold's id")
    .action(async (id: string, _: unknown, command: CliCommand) => {
      const { hold } = await withStore(command, (api) => api.query(RELEASE_HOLD_MUTATION, { id }));
      command.printResultPage(hold, holdsPage([hold]));
    });
}
