import { Readable } from 'node:stream';
import { CALLS_QUERY, pagesOf } from '#lib/domain/graphql';
import { CALL_COLUMNS, callRow, csvRows, rateRows } from '#lib/domain/kinds';
import { callChoices, chosenActor, readRates, sessionFilterOf, type PageRequest } from '#lib/domain/pages';

/** A mistyped actor would give an empty file, which reads as a clean record. */
async function paramsOf(request: PageRequest): Promise<PageRequest['params']> {
  const { params } = request;
  return params.actor ? { ...params, actor: chosenActor((await callChoices(request)).actors, params.actor) } : params;
}

async function ratesCsv(request: PageRequest): Promise<string> {
  const [{ query }, params] = [request, await paramsOf(request)];
  const { from = '', to = '' } = params;
  const period = from === to ? from || null : `${from}..${to}`;
  const { byActor, total } = await readRates(query, params);
  const dated = (groups: typeof total): typeof total => groups.map((rates) => ({ ...rates, period }));
  return csvRows('', rateRows({ byActor: dated(byActor), total: dated(total) })).text;
}

/** The first page is read before anything is sent, so that a bad filter gets an error page. */
async function callsCsv(request: PageRequest): Promise<Readable> {
  const [{ query }, params] = [request, await paramsOf(request)];
  const variables = { filter: sessionFilterOf(params), first: null };
  const { page } = await query(CALLS_QUERY, variables);
  async function* lines(): AsyncGenerator<string> {
    yield csvRows('', [CALL_COLUMNS, ...page.nodes.map(callRow)]).text;
    if (!page.pageInfo.hasNextPage) return;
    for await (const { nodes } of pagesOf(query, CALLS_QUERY, { ...variables, after: page.pageInfo.endCursor }))
      yield csvRows('', nodes.map(callRow)).text;
  }
  return Readable.from(lines());
}

/** By file name. They take the parameters of the Calls page. */
export const CALL_DOWNLOADS = { 'rates.csv': ratesCsv, 'calls.csv': callsCsv };
