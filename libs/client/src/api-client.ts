import { print } from 'graphql';
import ky, { HTTPError, type RetryOptions } from 'ky';
import { isObject, messageOf, ProbativeError, receiptSchema, type Receipt } from '#lib/domain/events';
import type { GraphqlReply, RunQuery, TypedDocument } from '#lib/domain/graphql';

export const NOTHING_USABLE = 422;

/** Only where the server asks for it. Sending evidence again is safe, since it counts as a duplicate. */
const RETRY: RetryOptions = {
  limit: 60,
  methods: ['get', 'post'],
  maxRetryAfter: 60_000,
  shouldRetry: ({ error }) =>
    error instanceof HTTPError && error.response.headers.has('retry-after') ? undefined : false,
};

/** A server's HTTP API. `key` is an API key or a token. */
export class ApiClient {
  constructor(
    readonly url: string,
    private readonly key?: string,
  ) {}

  /** A GET, or a POST of JSON or a form. It waits and tries again for as long as the server asks, within reason. */
  send(path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const request = {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        'content-type': 'application/json',
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...headers,
      },
      body: body === undefined || body instanceof URLSearchParams ? body : JSON.stringify(body),
    };
    return ky(this.url.replace(/\/+$/, '') + path, { ...request, retry: RETRY, timeout: false }).catch(
      (error: unknown) => {
        if (error instanceof HTTPError) return error.response;
        const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
        throw new ProbativeError(
          'UNAVAILABLE',
          `Cannot reach ${this.url}: ${cause}. Check that the server is running.`,
        );
      },
    );
  }

  /** The reply's JSON. Any status but success, or one of `alsoAccept`, is an error. */
  async json(path: string, body?: unknown, alsoAccept: number[] = []): Promise<object> {
    const response = await this.send(path, body);
    const reply: unknown = await response.json().catch(() => undefined);
    if (isObject(reply) && (response.ok || alsoAccept.includes(response.status) || 'errors' in reply)) return reply;
    const detail = isObject(reply) && typeof reply.detail === 'string' ? reply.detail : 'Is it a Probative server?';
    throw new ProbativeError('UNAVAILABLE', `${this.url} answered ${response.status}. ${detail}`);
  }

  /** Stores a record, or an array of them. The receipt lists those that were rejected or conflict. */
  async addEvidence(records: unknown, parameters: Record<string, string> = {}): Promise<Receipt> {
    const query = new URLSearchParams({ wait: 'true', ...parameters });
    return receiptSchema.parse(await this.json(`/v1/evidence?${query.toString()}`, records, [NOTHING_USABLE]));
  }

  /** The whole reply to a document, errors included. */
  graphql<Data = unknown>(
    document: string | TypedDocument<Data, never>,
    variables?: unknown,
    operationName?: string,
  ): Promise<GraphqlReply<Data>> {
    const query = typeof document === 'string' ? document : print(document);
    return this.json('/graphql', { query, variables, operationName });
  }

  readonly query: RunQuery = async (document, variables?) => {
    const { data, errors } = await this.graphql(document, variables);
    if (data && !errors) return data;
    throw new ProbativeError('BAD_INPUT', errors?.[0]?.message ?? 'The server sent no data.');
  };
}
