import { print } from 'graphql';
import ky, { HTTPError, type RetryOptions } from 'ky';
import { z } from 'zod';
import { isObject, messageOf, receiptSchema, type Receipt } from '#lib/domain/events';
import {
  pagesOf,
  type Cursor,
  type GraphqlReply,
  type Paged,
  type PagedDocument,
  type RunQuery,
  type TypedDocument,
} from '#lib/domain/graphql';
import { ApiError, repeatUntil, type Patience } from './api-error.js';
import { feedPages, type FeedOptions, type FeedPage } from './feed.js';

export const NOTHING_USABLE = 422;

/** Only where the server asks for it. Sending evidence again is safe, since it counts as a duplicate. */
const retryUntil = (deadline: number): RetryOptions => ({
  limit: 60,
  methods: ['get', 'post'],
  maxRetryAfter: 60_000,
  shouldRetry: ({ error }) =>
    error instanceof HTTPError && error.response.headers.has('retry-after') && Date.now() < deadline
      ? undefined
      : false,
});

const problemSchema = z.object({ code: z.string(), detail: z.string() });

/** A server's HTTP API. `key` is an API key or a token. */
export class ApiClient {
  constructor(
    readonly url: string,
    private readonly key?: string,
    private readonly bounds: { deadline?: number; signal?: AbortSignal } = {},
  ) {}

  /** Repeats a request, which must be safe to repeat, while the server is away. */
  patiently<Result>(
    request: (api: ApiClient) => Promise<Result>,
    { retryMs = 300_000, signal }: Patience,
  ): Promise<Result> {
    const deadline = Date.now() + retryMs;
    return repeatUntil(deadline, () => request(new ApiClient(this.url, this.key, { deadline, signal })), signal);
  }

  /** A GET, or a POST of text, a form or JSON. It waits and tries again for as long as the server asks, within reason. */
  send(path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const { deadline = Infinity, signal } = this.bounds;
    const request = {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        'content-type': 'application/json',
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...headers,
      },
      body:
        body === undefined || typeof body === 'string' || body instanceof URLSearchParams ? body : JSON.stringify(body),
    };
    return ky(this.url.replace(/\/+$/, '') + path, {
      ...request,
      retry: retryUntil(deadline),
      signal,
      timeout: false,
    }).catch((error: unknown) => {
      if (error instanceof HTTPError) return error.response;
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new ApiError('UNAVAILABLE', `Cannot reach ${this.url}: ${cause}. Check that the server is running.`);
    });
  }

  /** The reply's JSON. Any status but success, or one of `alsoAccept`, is an error. */
  async json(
    path: string,
    body?: unknown,
    alsoAccept: number[] = [],
    headers: Record<string, string> = {},
  ): Promise<object> {
    const response = await this.send(path, body, headers);
    const reply: unknown = await response.json().catch(() => undefined);
    if (isObject(reply) && (response.ok || alsoAccept.includes(response.status) || 'errors' in reply)) return reply;
    const { code = 'UNAVAILABLE', detail = 'Is it a Probative server?' } = problemSchema.safeParse(reply).data ?? {};
    throw new ApiError(code, `${this.url} answered ${response.status}. ${detail}`);
  }

  /** Stores a record, an array of them, or a file's text. The receipt lists those that were rejected or conflict. */
  async addEvidence(
    records: unknown,
    parameters: Record<string, string> = {},
    headers: Record<string, string> = {},
  ): Promise<Receipt> {
    const query = new URLSearchParams({ wait: 'true', ...parameters });
    return receiptSchema.parse(await this.json(`/v1/evidence?${query.toString()}`, records, [NOTHING_USABLE], headers));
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
    const [first] = errors ?? [];
    throw new ApiError(first?.extensions?.code ?? 'INTERNAL', first?.message ?? 'The server sent no data.');
  };

  /** The pages of a list that takes `$after`, and has the alias `page`. */
  pages<Page extends Paged, Variables extends Cursor>(
    document: PagedDocument<Page, Variables>,
    variables: NoInfer<Variables>,
  ): AsyncGenerator<Page> {
    return pagesOf(this.query, document, variables);
  }

  /** Its items, one at a time. */
  async *nodes<Node, Variables extends Cursor>(
    document: PagedDocument<Paged & { nodes: Node[] }, Variables>,
    variables: NoInfer<Variables>,
  ): AsyncGenerator<Node> {
    for await (const { nodes } of this.pages(document, variables)) yield* nodes;
  }

  /** Each event after the cursor, once. It waits out a server that is away. */
  feed(options: FeedOptions = {}): AsyncGenerator<FeedPage, void> {
    return feedPages(
      (document, ...variables) => this.patiently((api) => api.query(document, ...variables), options),
      options,
    );
  }
}
