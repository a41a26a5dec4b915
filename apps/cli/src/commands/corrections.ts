import { capitalize } from 'es-toolkit';
import { ProbativeError } from '#lib/domain/events';
import { gql } from '#lib/domain/graphql';
import type { CliCommand } from '../command.js';
import { withStore } from '../with-store.js';

interface Options {
  campaign?: string;
  evaluation?: string;
  session?: string;
  event?: string;
  by?: string;
  reason: string;
  author?: string;
}

const CORRECTION = gql('fragment Correction on Correction { eventId target replacement reason author submitter at }');

const RETRACT = gql(
  `mutation ($campaign: ID, $evaluation: ID, $session: ID, $event: ID, $reason: String!, $author: String) {
    correction: retract(campaign: $campaign, evaluation: $evaluation, session: $session, event: $event, reason: $reason, author: $author) { ...Correction } }`,
  [CORRECTION],
);

const SUPERSEDE = gql(
  `mutation ($campaign: ID, $evaluation: ID, $session: ID, $event: ID, $by: ID!, $reason: String!, $author: String) {
    correction: supersede(campaign: $campaign, evaluation: $evaluation, session: $session, event: $event, by: $by, reason: $reason, author: $author) {
      ...Correction } }`,
  [CORRECTION],
);

function correcting(command: CliCommand): CliCommand {
  return command
    .option('--campaign <id>', 'a whole campaign')
    .option('--evaluation <id>', 'a whole evaluation')
    .option('--session <id>', 'a whole call')
    .option('--event <id>', 'one record, profile, published summary or earlier correction')
    .requiredOption('--reason <text>', 'why; it is kept for ever')
    .option('--author <name>', 'who asks for it, if the credential is shared')
    .action(run);
}

export function addRetract(program: CliCommand): void {
  correcting(program.command('retract'))
    .description('make a campaign, an evaluation, a call or an event stop counting; it stays in the ledger')
    .examples(
      'retract --campaign synthetic-rc2 --reason "Ran against the wrong build"',
      'retract --event EVENT_ID --reason "Sent by mistake"',
    );
}

export function addSupersede(program: CliCommand): void {
  correcting(program.command('supersede'))
    .description('retract a campaign, an evaluation, a call or an event, and name what takes its place')
    .requiredOption('--by <id>', 'the campaign, evaluation, session or event that takes its place')
    .examples(
      'supersede --campaign synthetic-rc1 --by synthetic-rc2 --reason "Run again after a harness fix"',
      'supersede --session call-7 --by call-7@2 --reason "It had the wrong date"',
      'supersede --event EVENT_ID --by CONFLICT_ID --reason "The first upload was cut short"',
    );
}

async function run(options: Options, command: CliCommand): Promise<void> {
  const { by } = options;
  const [kind, another] = (['campaign', 'evaluation', 'session', 'event'] as const).filter(
    (name) => options[name] !== undefined,
  );
  if (!kind || another)
    throw new ProbativeError('BAD_INPUT', 'Give either --campaign, --evaluation, --session or --event.');
  const { correction } = await withStore(command, (api) =>
    by === undefined ? api.query(RETRACT, options) : api.query(SUPERSEDE, { ...options, by }),
  );
  const subject = `${capitalize(kind)} ${options[kind] ?? ''}`;
  command.printResult(
    correction,
    `${subject} is ${by === undefined ? 'retracted' : `superseded by ${by}`}. It no longer counts, and stays in the ledger.`,
    `To undo this: probative retract --event ${correction.eventId} --reason TEXT`,
  );
}
