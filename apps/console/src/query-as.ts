import type { FastifyRequest } from 'fastify';
import { print } from 'graphql';
import { ProbativeError, type ErrorCode } from '#lib/domain/events';
import type { GraphqlReply, RunQuery, TypedDocument } from '#lib/domain/graphql';
import { CONSOLE_ADDRESS, HTTP_STATUS } from '#lib/platform/http';

const ROWS_A_PAGE = 25;

const isErrorCode = (code: string): code is ErrorCode => Object.hasOwn(HTTP_STATUS, code);

/** Posts to one of the server's own routes, in memory, with the reader's credential and under the same limits. */
export async function askAs(
  { server, id, headers: { authorization, host } }: FastifyRequest,
  url: string,
  payload: object,
  headers: Record<string, string> = {},
): Promise<unknown> {
  const reply = await server.inject({
    method: 'POST',
    url,
    remoteAddress: CONSOLE_ADDRESS,
    headers: { ...headers, host, 'x-request-id': id, ...(authorization !== undefined && { authorization }) },
    payload,
  });
  return reply.json();
}

/** A document that declares `$first` gets a page size that the server allows. */
export function queryAs(request: FastifyRequest, pageRows: number): RunQuery {
  const first = Math.min(ROWS_A_PAGE, pageRows);
  return async <Data, Variables>(document: TypedDocument<Data, Variables>, variables?: Variables) => {
    const reply = await askAs(request, '/graphql', { query: print(document), variables: { first, ...variables } });
    const { data, errors: [error] = [] } = reply as GraphqlReply<Data>;
    if (data && !error) return data;
    const code = error?.extensions?.code ?? '';
    if (!error || code === 'INTERNAL') throw new Error('A query of the console failed.');
    throw new ProbativeError(isErrorCode(code) ? code : 'BAD_INPUT', error.message);
  };
}
