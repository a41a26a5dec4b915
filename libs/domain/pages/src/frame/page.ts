import { ProbativeError } from '#lib/domain/events';
import type { Paged, RunQuery } from '#lib/domain/graphql';
import type { ConsoleSection, PageContent } from './console-frame.js';
import { withQuery } from './links.js';

export interface PageRequest {
  /** Runs as the reader, so a page can show nothing that the API would not. */
  query: RunQuery;
  path: string;
  now: string;
  /** From the path and the query. An empty one is absent. */
  params: Partial<Record<string, string>>;
}

/** A page of the console: what it asks, and how it shows the answer. */
export interface Page {
  path: string;
  section: ConsoleSection;
  show: (request: PageRequest) => Promise<PageContent>;
}

export interface Form {
  path: string;
  scope: 'triage' | 'export' | 'erase';
  /** The heading of the page that says why it was refused. */
  refused?: string;
  /** Gives the address to go on to. */
  submit: (query: RunQuery, fields: URLSearchParams) => Promise<string>;
}

export function required({ params }: PageRequest, name: string): string {
  const value = params[name];
  if (value === undefined) throw new ProbativeError('BAD_INPUT', `This address needs "${name}" in its query.`);
  return value;
}

/** One of an enum's values, or none. */
export function oneOf<Choice extends string>(choices: readonly Choice[], given?: string | null): Choice | undefined {
  const choice = choices.find((known) => known === given);
  if (given && !choice) throw new ProbativeError('BAD_INPUT', `"${given}" is not one of ${choices.join(', ')}.`);
  return choice;
}

export function found<Value>(value: Value | null | undefined, kind: string, id: string): Value {
  if (value == null) throw new ProbativeError('NOT_FOUND', `There is no ${kind} "${id}".`);
  return value;
}

/** The same page, with one of its lists moved on. */
export function nextPage({ path, params }: PageRequest, { pageInfo }: Paged, name = 'after'): string | null {
  return pageInfo.hasNextPage ? withQuery(path, { ...params, [name]: pageInfo.endCursor }) : null;
}
