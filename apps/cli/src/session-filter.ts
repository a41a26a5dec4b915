import { Option } from 'commander';
import { ProbativeError } from '#lib/domain/events';
import type { SessionFilter } from '#lib/domain/graphql';
import type { CliCommand } from './command.js';

export interface FilterOptions {
  actor?: string;
  month?: string;
  from?: string;
  to?: string;
  decidedUnder?: string;
  violated?: string;
}

export function withPeriodOptions(command: CliCommand): CliCommand {
  return command
    .addOption(new Option('--month <yyyy-mm>', 'sessions begun in that month, in UTC').conflicts(['from', 'to']))
    .option('--from <day or time>', 'sessions begun then or later, in UTC')
    .option('--to <day or time>', 'sessions begun then or earlier; a day includes all of it');
}

export const periodOf = ({ month, from = month, to = month }: FilterOptions): Pick<FilterOptions, 'from' | 'to'> => ({
  from,
  to,
});

export function withFilterOptions(command: CliCommand): CliCommand {
  return withPeriodOptions(command)
    .option('--actor <id>', 'sessions with a turn of this actor')
    .option('--decided-under <version>', 'sessions with a turn decided under this policy version')
    .option('--violated <control>', 'sessions with a violation of this control, such as IDG-01');
}

/** Null if no option was given. */
export function filterOf({ actor, decidedUnder, violated, ...period }: FilterOptions): SessionFilter | null {
  const filter = { actor, ...periodOf(period), policyVersion: decidedUnder, violatedControl: violated };
  return Object.values(filter).some((value) => value !== undefined) ? filter : null;
}

/** A check of nothing must not pass. */
export function noSessions(filter: object | null): ProbativeError {
  return new ProbativeError(
    'NOT_FOUND',
    filter ? 'No session matches. Widen the filter.' : 'The store has no session. Import calls first.',
  );
}
