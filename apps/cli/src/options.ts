import { InvalidArgumentError, Option } from 'commander';

/** For an option that may be given several times. */
export const collect = (value: string, previous: string[] = []): string[] => [...previous, value];

/** For an option whose value is one of the API's words. It takes `wont-fix` for WONT_FIX. */
export function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((known) => known === text.trim().toUpperCase().replaceAll('-', '_'));
    if (choice === undefined) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return choice;
  };
}

/** The same, for several with commas between. */
export function someOf<Choice extends string>(
  choices: readonly Choice[],
): (text: string, previous?: Choice[]) => Choice[] {
  return (text, previous = []) => [...previous, ...text.split(',').map(oneOf(choices))];
}

export function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1.');
}

export const columnOption = (): Option =>
  new Option(
    '--column <role=name>',
    "a table's column for task, suite, subject, repeat, cluster, error or score; + joins several",
  ).argParser(collect);

export const aiSpeakerOption = (): Option =>
  new Option('--ai-speaker <name>', 'the speaker that is the AI, in calls that do not say');

export const dateOrderOption = (): Option =>
  new Option('--date-order <order>', 'how calls write a date such as 03/05/2026').choices(['dmy', 'mdy']);
