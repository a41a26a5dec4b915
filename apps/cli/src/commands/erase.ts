import { allNodes, ERASE_MUTATION, ERASURES_QUERY, READS_QUERY } from '#lib/domain/graphql';
import { erasurePlanPage, erasuresPage, readsPage } from '#lib/domain/pages';
import type { CliCommand } from '../command.js';
import { withStore } from '../with-store.js';

interface Options {
  session?: string[];
  subject?: string;
  rejection?: string[];
  reason: string;
  dryRun?: boolean;
}

export function addErase(program: CliCommand): void {
  program
    .command('erase')
    .description("destroy calls' speech for good; their figures and proofs stay")
    .option('--session <ids...>', 'these calls')
    .option('--subject <reference>', 'the calls that were sent with this subject_ref')
    .option('--rejection <ids...>', 'these rejected records, which belong to no call')
    .requiredOption('--reason <text>', 'why; it is kept for ever, in the clear')
    .option('--dry-run', 'only say what it would touch')
    .examples(
      'erase --subject member-4411 --reason "Request 2027-014" --dry-run',
      'erase --session call-7 call-9 --reason "Sent by mistake"',
    )
    .action(async ({ session, subject, rejection, reason, dryRun = false }: Options, command: CliCommand) => {
      const variables = { sessions: session, subject, rejections: rejection, reason, dryRun };
      const { plan } = await withStore(command, (api) => api.query(ERASE_MUTATION, variables));
      command.printResultPage(plan, erasurePlanPage(plan));
    });
  program
    .command('erasures')
    .description('list what was erased, and whether that is final')
    .examples('erasures')
    .action(async (_: unknown, command: CliCommand) => {
      const erasures = await withStore(command, (api) => allNodes(api.query, ERASURES_QUERY, {}));
      command.printResultPage({ erasures }, erasuresPage(erasures));
    });
}

export function addReads(program: CliCommand): void {
  program
    .command('reads')
    .description("list who was given a call's speech, when, and by which route")
    .requiredOption('--session <id>', 'the call')
    .examples('reads --session call-7')
    .action(async ({ session: id }: { session: string }, command: CliCommand) => {
      const reads = await withStore(command, (api) => allNodes(api.query, READS_QUERY, { id }));
      command.printResultPage({ reads }, readsPage(reads));
    });
}
