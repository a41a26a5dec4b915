import { ProbativeError } from '#lib/domain/events';
import type { RunQuery } from '#lib/domain/graphql';
import type { ConsoleSection, PageContent } from './console-frame.js';
import type { Visit } from './visit.js';

export interface PageRequest {
  /** Runs as the reader, so a page can show nothing that the API would not. */
  query: RunQuery;
  path: string;
  now: string;
  visit: Visit;
  /** The most that the server gives of a list at once. */
  maxRows: number;
  /** From the path and the query. An empty one is absent. */
  params: Partial<Record<string, string>>;
}

/** A page of the console: what it asks, and how it shows the answer. */
export interface Page {
  path: string;
  section?: ConsoleSection;
  show: (request: PageRequest) => Promise<PageContent | { redirect: string }>;
}

/** Where a form is posted, and by whom. */
export interface Action {
  path: string;
  scope: 'triage' | 'export' | 'erase' | 'ingest';
}

export interface Outcome {
  /** The page that held the form, unless given. */
  to?: string;
  /** What that page then confirms. */
  done?: string;
}

export interface Form extends Action {
  submit: (query: RunQuery, fields: URLSearchParams) => Promise<Outcome>;
}

export function required({ params }: PageRequest, name: string): string {
  const value = params[name];
  if (value === undefined) throw new ProbativeError('BAD_INPUT', `This address needs "${name}" in its query.`);
  return value;
}

/** One of the known values, or none. Letter case and spaces around it count only if they tell two apart. */
export function oneOf<Choice extends string>(
  choices: readonly Choice[],
  given?: string | null,
  refusal = `"${given ?? ''}" is not one of ${choices.join(', ')}.`,
): Choice | undefined {
  if (!given) return undefined;
  const folded = (text: string): string => text.trim().toLowerCase();
  const [alike, another] = choices.filter((known) => folded(known) === folded(given));
  const choice = choices.find((known) => known === given) ?? (another === undefined ? alike : undefined);
  if (choice === undefined) throw new ProbativeError('BAD_INPUT', refusal);
  return choice;
}

export function found<Value>(value: Value | null | undefined, kind: string, id: string): Value {
  if (value == null) throw new ProbativeError('NOT_FOUND', `There is no ${kind} "${id}".`);
  return value;
}
