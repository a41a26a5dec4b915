import { Option } from 'commander';
import { readCall, readCallRates, readCalls } from '#lib/client';
import { RATE_PERIODS, type RatePeriod } from '#lib/domain/answers';
import { CALL_COLUMNS, callRow, csvRows, rateRows, type CsvCell } from '#lib/domain/kinds';
import { callPage, callsPage, ratesPage } from '#lib/domain/pages';
import type { CliCommand } from '../command.js';
import { count, oneOf } from '../options.js';
import { printPage } from '../output.js';
import { filterOf, periodOf, withFilterOptions, withPeriodOptions, type FilterOptions } from '../session-filter.js';
import { withStore } from '../with-store.js';

const SHOWN_CALLS = 50;

interface Options extends FilterOptions {
  violating?: boolean;
  clean?: boolean;
  asReviewed?: boolean;
  notFullyRead?: boolean;
  underReview?: boolean;
  rejected?: boolean;
  withdrawn?: boolean;
  limit?: number;
  by?: RatePeriod;
  csv?: boolean;
}

export function addCalls(program: CliCommand): void {
  const calls = program
    .command('calls')
    .description("list calls, show one, or print a period's rates of violation")
    .examples(
      'calls --month 2026-03 --violating',
      'calls --not-fully-read --csv',
      'calls show synthetic-call-01',
      'calls rates --month 2026-03',
      'calls rates --from 2026-01 --to 2026-06 --by month --csv',
    );
  withFilterOptions(calls.command('list', { isDefault: true }))
    .description('newest first')
    .option('--violating', 'calls with any violation')
    .addOption(new Option('--clean', 'calls that were read in full, and have none').conflicts('violating'))
    .option('--as-reviewed', 'makes those two and --violated go by what stands after the reviews')
    .option('--not-fully-read', 'calls with no speech, or speech that was not judged')
    .option('--under-review', 'calls with a review that awaits approval')
    .option('--rejected', 'calls that have only invalid records')
    .addOption(new Option('--withdrawn', 'calls that are retracted or superseded').conflicts('rejected'))
    .option('--limit <count>', `at most this many (default: ${SHOWN_CALLS} as text, and all as JSON or CSV)`, count)
    .option('--csv', 'print CSV')
    .action(listCalls);
  calls.command('show').description('one call, turn by turn, with its reviews').argument('<session>').action(show);
  withPeriodOptions(calls.command('rates'))
    .description('the share of calls that violated each control, by actor, as decided and as reviewed')
    .option('--actor <id>', "only this actor's")
    .option('--by <period>', 'a group for each day, week or month', oneOf(Object.keys(RATE_PERIODS) as RatePeriod[]))
    .option('--csv', 'print CSV')
    .action(rates);
}

const printCsv = (rows: CsvCell[][]): void => printPage(csvRows('', rows).text);

async function listCalls(options: Options, command: CliCommand): Promise<void> {
  const { violating, clean, asReviewed, notFullyRead, underReview, rejected, withdrawn, csv } = options;
  const filter = {
    ...filterOf(options),
    violating: clean ? false : violating,
    asReviewed,
    fullyRead: notFullyRead ? false : undefined,
    underReview,
    standing: rejected ? ('REJECTED' as const) : withdrawn ? ('WITHDRAWN' as const) : undefined,
  };
  const limit = options.limit ?? (csv || command.globals.json ? Infinity : SHOWN_CALLS);
  const found = await withStore(command, (api) => readCalls(api, filter, limit));
  if (csv) printCsv([CALL_COLUMNS, ...found.calls.map(callRow)]);
  else command.printResultPage(found, callsPage(found.calls, found.total));
}

async function show(id: string, _: unknown, command: CliCommand): Promise<void> {
  const call = await withStore(command, (api) => readCall(api, id));
  command.printResultPage(call, callPage(call));
}

async function rates(options: Options, command: CliCommand): Promise<void> {
  const request = { ...periodOf(options), period: options.by, actor: options.actor };
  const table = await withStore(command, (api) => readCallRates(api, request));
  if (options.csv) printCsv(rateRows(table));
  else command.printResultPage(table, ratesPage(table));
}
